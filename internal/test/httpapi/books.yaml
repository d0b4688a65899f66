openapi: 3.1.0
info: {title: Books, version: "1"}
paths:
  /books:
    get:
      operationId: findBooks
      parameters:
        - {name: words, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: tag, in: query, schema: {type: array, items: {type: string}}}
        - name: range
          in: query
          style: deepObject
          explode: true
          schema: {type: object, properties: {from: {type: integer}, note: {type: string}}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, default: 20}}
        - {name: price, in: query, schema: {anyOf: [{type: number}, {type: "null"}]}}
        - {name: lent, in: query, schema: {type: boolean}}
        - {name: X-Shelves, in: header, schema: {type: array, items: {type: integer}}}
      responses:
        "200":
          description: Their titles
          content: {application/json: {schema: {type: array, items: {type: string}}}}
