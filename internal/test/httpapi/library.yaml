openapi: 3.1.0
info: {title: a library, version: "1"}
servers: [{url: "http://127.0.0.1:1/v1"}]
paths:
  /shelves/{shelfId}/books:
    parameters: [{name: shelfId, in: path, required: true, schema: {type: integer, minimum: 1}}]
    post:
      operationId: addBook
      description: Puts a book on a shelf.
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}, application/cbor: {schema: {$ref: "#/components/schemas/Book"}}}}
      responses:
        "201": {description: Added, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
        "409": {description: Taken, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Conflict"}}}}
  /books/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getBook
      responses:
        "200": {description: The book, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
        4XX: {description: Refused, content: {text/plain: {schema: {type: string}}}}
    put:
      operationId: putBook
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
      responses:
        "200": {description: Changed, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
        "204": {description: As it was}
    delete:
      responses: {"204": {description: Gone}}
  /books/newest:
    get:
      operationId: newest
      responses: {"200": {description: Its title, content: {text/plain: {schema: {type: string}}}}}
  /books/{id}:lock:
    post:
      operationId: lockBook
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {days: {type: integer}}}}}}
      responses:
        "200": {description: Locked, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
        "202": {description: Later, content: {application/json: {schema: {$ref: "#/components/schemas/Conflict"}}}}
  /covers/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    put:
      operationId: putCover
      requestBody: {required: true, content: {image/png: {}}}
      responses: {"200": {description: Its size, content: {application/json: {schema: {type: integer}}}}}
    get:
      operationId: getCover
      responses: {"200": {description: The image, content: {image/png: {}}}}
  /summaries:
    post:
      operationId: summarize
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}, stream: {type: boolean}}}}}}
      responses:
        "200":
          description: A summary
          content:
            application/json: {schema: {type: string}}
            text/event-stream: {schema: {$ref: "#/components/schemas/Note"}}
  /notes:
    get:
      operationId: exportNotes
      responses: {"200": {description: All, content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Note"}}}}}
    post:
      operationId: addNote
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"200": {description: The note, content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}}
  /members:
    post:
      operationId: addMember
      security: [{token: [write]}, {password: []}, {key: []}, {queryKey: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/Client"}
            encoding: {address: {style: deepObject, explode: true}, cards: {style: deepObject, explode: true}}
      responses: {"200": {description: The member, content: {application/json: {schema: {$ref: "#/components/schemas/Client"}}}}}
  /by-link:
    get:
      operationId: byLink
      security: [{token: []}]
      responses:
        "200": {description: A page, headers: {Link: {schema: {type: string}}}, content: {application/json: {schema: {type: array, items: {type: integer}}}}}
  /by-id:
    get:
      operationId: byID
      parameters: [{name: starting_after, in: query, schema: {type: string}}]
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [data, has_more]
                properties: {has_more: {type: boolean}, data: {type: array, items: {type: object, required: [id], properties: {id: {type: string}}}}}
  /by-token:
    post:
      operationId: byToken
      requestBody: {content: {application/json: {schema: {type: object, properties: {pageToken: {type: string}}}}}}
      responses:
        "200": {description: A page, content: {application/json: {schema: {type: object, properties: {nextPageToken: {type: string}, numbers: {type: array, items: {type: integer}}}}}}}
  /by-url:
    get:
      operationId: byURL
      responses:
        "200": {description: A page, content: {application/json: {schema: {type: object, properties: {next: {type: [string, "null"]}, results: {type: array, items: {type: integer}}}}}}}
  /by-offset:
    get:
      operationId: byOffset
      x-pagination: {items: /found/rows, param: skip, count: offset}
      parameters: [{name: skip, in: query, schema: {type: integer}}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {type: object, properties: {found: {type: object, properties: {rows: {type: array, items: {type: integer}}}}}}}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    password: {type: http, scheme: basic}
    key: {type: apiKey, in: header, name: X-Key}
    queryKey: {type: apiKey, in: query, name: key}
  schemas:
    Book:
      type: object
      required: [title, pages, tags, editor]
      additionalProperties: false
      properties:
        title: {type: string, minLength: 1}
        pages: {type: integer, minimum: 1}
        tags: {type: array, items: {type: string}}
        editor: {type: [string, "null"]}
        genre: {type: string, enum: [novel, poems]}
        printed: {type: string, format: date-time}
        pin: {type: string, writeOnly: true}
    Conflict: {type: object, required: [holder], properties: {holder: {type: string}}}
    Note:
      oneOf: [{$ref: "#/components/schemas/Remark"}, {$ref: "#/components/schemas/Rating"}]
    Remark: {type: object, required: [type, text], properties: {type: {const: remark}, text: {type: string}, replies: {type: array, items: {$ref: "#/components/schemas/Remark"}}}}
    Rating: {type: object, required: [type, stars], properties: {type: {const: rating}, stars: {type: integer, maximum: 5}}}
    Client:
      type: object
      required: [name]
      properties:
        name: {type: string}
        address: {type: object, properties: {city: {type: string}, floor: {type: integer}}}
        cards: {type: array, items: {type: object, properties: {last4: {type: string}}}}
