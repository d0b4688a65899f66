openapi: 3.0.3
info: {title: pets, version: "1"}
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - {name: limit, in: query, schema: {type: integer, format: int64, minimum: 1, maximum: 100}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
      responses:
        "200": {description: Some pets, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}}}}
    post:
      operationId: addPet
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses:
        "200": {description: The pet, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
  /pets/{id}:
    get:
      operationId: getPet
      parameters: [{name: id, in: path, required: true, schema: {type: integer, format: int64, minimum: 1}}]
      responses:
        "200": {description: The pet, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
components:
  schemas:
    Status: {type: string, enum: [available, sold]}
    Pet:
      type: object
      required: [id, name, status, tags, owner]
      properties:
        id: {type: integer, format: int64, minimum: 1}
        name: {type: string, minLength: 1, maxLength: 100}
        status: {$ref: "#/components/schemas/Status"}
        tags: {type: array, maxItems: 10, items: {type: string}}
        weight: {type: number, format: double, minimum: 0}
        owner: {$ref: "#/components/schemas/Owner"}
    Owner:
      type: object
      required: [name, city]
      properties: {name: {type: string}, city: {type: string}}
