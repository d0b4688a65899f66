openapi: 3.1.0
info: {title: Accounts, version: "1"}
paths:
  /account:
    put:
      operationId: putAccount
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
      responses:
        "200": {description: The account, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
  /export:
    post:
      operationId: export
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        "202": {description: Started, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
  /exports:
    post:
      operationId: exportMany
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Report"}}}}}
        "207": {description: Started, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Job"}}}}}
  /motto:
    get:
      operationId: motto
      responses:
        "200": {description: As Springdoc declares text, content: {"*/*": {schema: {type: string}}}}
  /invoice:
    get:
      operationId: invoice
      responses:
        "200": {description: A document, content: {application/pdf: {}}}
  /ids:
    delete:
      operationId: deleteIDs
      parameters:
        - {name: id, in: query, required: true, schema: {type: array, items: {type: integer}}}
        - {name: pageable, in: query, required: true, schema: {type: object, properties: {size: {type: integer}}}}
      responses:
        "204": {description: Deleted}
    get:
      operationId: listIDs
      x-pagination: {items: /ids, param: page, count: page}
      parameters: [{name: page, in: query, schema: {type: integer, default: 0}}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {type: object, properties: {ids: {type: array, items: {type: integer}}}}}}}
  /work:
    put:
      operationId: putWork
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                work: {oneOf: [{$ref: "#/components/schemas/Report"}, {$ref: "#/components/schemas/Job"}]}
                tags: {oneOf: [{type: array, items: {type: string}}, {type: array, items: {type: integer}}]}
                owner:
                  type: object
                  properties: {user: {type: string}, team: {type: string}}
                  oneOf: [{required: [user]}, {allOf: [{required: [team]}]}]
      responses:
        "204": {description: Stored}
components:
  schemas:
    Report: {type: object, required: [id], properties: {id: {type: string}, rows: {type: integer}}}
    Job: {type: object, required: [id], properties: {id: {type: string}, wait: {type: integer}}}
    Secret: {type: string, writeOnly: true}
    Account:
      type: object
      properties:
        login:
          anyOf:
            - {type: object, properties: {user: {type: string}, password: {type: string, writeOnly: true}}}
            - {type: object, properties: {issuer: {type: string}}}
        pin: {anyOf: [{type: string, writeOnly: true}, {type: "null"}]}
        codes: {type: array, items: {$ref: "#/components/schemas/Secret"}}
        keys: {type: object, additionalProperties: {$ref: "#/components/schemas/Secret"}}
        note: {anyOf: [{type: string}, {type: "null"}]}
