openapi: 3.0.1
info: {title: Payments, version: "1"}
paths:
  /payments:
    post:
      operationId: pay
      requestBody:
        content:
          application/json:
            schema:
              oneOf: [{$ref: "#/components/schemas/CardPayment"}, {$ref: "#/components/schemas/CashPayment"}]
      responses:
        "200":
          description: The receipt
          content:
            application/json: {schema: {$ref: "#/components/schemas/Receipt"}}
            text/json: {schema: {$ref: "#/components/schemas/Receipt"}}
            text/plain: {schema: {$ref: "#/components/schemas/Receipt"}}
components:
  schemas:
    Payment:
      type: object
      required: [$type]
      properties:
        $type: {type: string}
        cents: {type: integer, format: int32}
      additionalProperties: false
      discriminator:
        propertyName: $type
        mapping: {card: "#/components/schemas/CardPayment", cash: "#/components/schemas/CashPayment"}
    CardPayment:
      allOf:
        - $ref: "#/components/schemas/Payment"
        - type: object
          properties: {lastFour: {type: string, nullable: true}}
          additionalProperties: false
    CashPayment:
      type: object
      allOf: [{$ref: "#/components/schemas/Payment"}]
      properties: {change: {type: integer, format: int32}}
      additionalProperties: false
    Record:
      type: object
      properties: {id: {type: integer, format: int64}}
      additionalProperties: false
    Receipt:
      allOf:
        - $ref: "#/components/schemas/Record"
        - type: object
          properties: {note: {type: string}}
          additionalProperties: false
