openapi: 3.1.0
info: {title: parameters in every style, version: "1"}
paths:
  /echo/{simple}/{simpleList}/{simplePair}/{label}/{labelList}/{matrix}/{matrixList}/{matrixPair}:
    post:
      operationId: echo
      parameters:
        - {name: simple, in: path, required: true, schema: {$ref: "#/components/schemas/Text"}}
        - {name: simpleList, in: path, required: true, schema: {$ref: "#/components/schemas/List"}}
        - {name: simplePair, in: path, required: true, explode: true, schema: {$ref: "#/components/schemas/Pair"}}
        - {name: label, in: path, required: true, style: label, schema: {type: integer}}
        - {name: labelList, in: path, required: true, style: label, explode: true, schema: {$ref: "#/components/schemas/List"}}
        - {name: matrix, in: path, required: true, style: matrix, schema: {$ref: "#/components/schemas/Pair"}}
        - {name: matrixList, in: path, required: true, style: matrix, explode: true, schema: {$ref: "#/components/schemas/List"}}
        - {name: matrixPair, in: path, required: true, style: matrix, explode: true, schema: {$ref: "#/components/schemas/Pair"}}
        - {name: form, in: query, schema: {type: string}}
        - {name: formList, in: query, schema: {$ref: "#/components/schemas/List"}}
        - {name: joined, in: query, explode: false, schema: {$ref: "#/components/schemas/List"}}
        - {name: spread, in: query, schema: {$ref: "#/components/schemas/Pair"}}
        - {name: pipes, in: query, style: pipeDelimited, explode: false, schema: {type: array, minItems: 1, items: {type: number}}}
        - {name: spaces, in: query, style: spaceDelimited, explode: false, schema: {type: array, minItems: 1, items: {type: boolean}}}
        - {name: deep, in: query, style: deepObject, schema: {$ref: "#/components/schemas/Pair"}}
        - {name: reserved, in: query, allowReserved: true, schema: {type: string}}
        - {name: json, in: query, content: {application/json: {schema: {$ref: "#/components/schemas/Everything"}}}}
        - {name: X-Numbers, in: header, schema: {type: array, minItems: 1, items: {type: integer}}}
        - {name: X-Word, in: header, schema: {type: string, pattern: "^[a-z,;=\"]+$"}}
        - {name: crumb, in: cookie, schema: {type: string}}
        - {name: form, in: cookie, explode: false, schema: {$ref: "#/components/schemas/List"}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Everything"}}}}
      responses: {"204": {description: Heard}}
  /form:
    post:
      operationId: form
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/Everything"}
            encoding: {pairs: {style: deepObject}, labels: {style: deepObject}}
      responses: {"204": {description: Heard}}
  /multipart:
    post:
      operationId: multipart
      requestBody: {required: true, content: {multipart/form-data: {schema: {$ref: "#/components/schemas/Everything"}}}}
      responses: {"204": {description: Heard}}
  /cbor:
    post:
      operationId: cbor
      requestBody: {required: true, content: {application/cbor: {schema: {$ref: "#/components/schemas/Everything"}}}}
      responses: {"204": {description: Heard}}
components:
  schemas:
    Text: {type: string, minLength: 1}
    List: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Text"}}
    Pair: {type: object, required: [left], additionalProperties: false, properties: {left: {$ref: "#/components/schemas/Text"}, right: {type: integer}}}
    Everything:
      type: object
      required: [text]
      additionalProperties: false
      properties:
        text: {type: string}
        count: {type: integer}
        share: {type: number}
        flag: {type: boolean}
        list: {$ref: "#/components/schemas/List"}
        pair: {$ref: "#/components/schemas/Pair"}
        pairs: {type: array, items: {$ref: "#/components/schemas/Pair"}}
        labels: {type: object, propertyNames: {pattern: "^[a-z]+$"}, additionalProperties: {type: string}}
