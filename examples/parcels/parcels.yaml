openapi: 3.0.3
info:
  title: the parcel service
  version: 1.0.0
security: [{token: []}]
paths:
  /parcels:
    get:
      operationId: listParcels
      description: Lists the parcels, two on a page.
      parameters:
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200":
          description: A page of parcels.
          content:
            application/json:
              schema:
                type: object
                required: [data, has_more]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Parcel"}}
                  has_more: {type: boolean}
    post:
      operationId: sendParcel
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Parcel"}
      responses:
        "201":
          description: The parcel as it was accepted, and its price.
          content:
            application/json:
              schema:
                type: object
                required: [parcel, cents]
                additionalProperties: false
                properties:
                  parcel: {$ref: "#/components/schemas/Parcel"}
                  cents: {type: integer, minimum: 0, exclusiveMinimum: true}
        default: {$ref: "#/components/responses/Refused"}
  /parcels/{id}:
    get:
      operationId: getParcel
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The parcel.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Parcel"}
        default: {$ref: "#/components/responses/Refused"}
  /parcels/{id}/scans:
    get:
      operationId: trackParcel
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Each place that the parcel passes.
          content:
            text/event-stream:
              schema: {type: object, required: [place], properties: {place: {type: string}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Refused:
      description: Why a request was refused.
      content:
        application/json:
          schema:
            type: object
            required: [reason]
            additionalProperties: false
            properties:
              reason: {type: string}
  schemas:
    Parcel:
      description: A thing to be delivered.
      type: object
      required: [id, grams, to]
      additionalProperties: false
      properties:
        id: {type: string, readOnly: true, description: The service gives it.}
        grams: {type: integer, minimum: 1, maximum: 30000}
        to: {$ref: "#/components/schemas/Destination"}
    Destination:
      description: Where a parcel goes.
      oneOf:
        - $ref: "#/components/schemas/Door"
        - $ref: "#/components/schemas/Locker"
      discriminator:
        propertyName: kind
        mapping: {door: Door, locker: Locker}
    Door:
      description: A delivery to someone's home.
      type: object
      required: [kind, address]
      properties:
        kind: {type: string}
        address: {type: string, minLength: 1}
    Locker:
      description: A delivery to a locker, from which it is fetched.
      type: object
      required: [kind, address, number]
      properties:
        kind: {type: string}
        address: {type: string, minLength: 1}
        number: {type: integer, minimum: 1}
