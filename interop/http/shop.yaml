openapi: 3.0.3
info: {title: a shop, version: "1"}
security: [{token: []}]
paths:
  /shops/{shop}/orders:
    post:
      operationId: addOrder
      parameters:
        - {name: shop, in: path, required: true, schema: {type: string}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: sizes, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: notes, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: range, in: query, style: deepObject, explode: true, schema: {type: object, properties: {from: {type: integer}}}}
        - {name: X-Due, in: header, schema: {type: string, format: date-time}}
        - {name: visit, in: cookie, schema: {type: string}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses:
        "201": {description: Added, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
        "409": {description: Refused, content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}}
  /receipts:
    post:
      operationId: addReceipt
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [order, scan], properties: {order: {$ref: "#/components/schemas/Order"}, scan: {type: string, format: binary}}}
      responses: {"200": {description: What has come, content: {text/plain: {schema: {type: string}}}}}
components:
  securitySchemes: {token: {type: http, scheme: bearer}}
  schemas:
    Order: {type: object, required: [item, count], properties: {item: {type: string}, count: {type: integer, minimum: 1}}}
    Refusal: {type: object, required: [reason], properties: {reason: {type: string}}}
