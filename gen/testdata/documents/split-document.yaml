openapi: 3.0.3
info: {title: Shop, version: "1"}
paths:
  /invoices: {$ref: "split-document/billing/paths.yaml#/invoices"}
  /parcels:
    get:
      operationId: getParcel
      responses:
        "200":
          description: A parcel
          content: {application/json: {schema: {$ref: "split-document/shipping/models.yaml#/components/schemas/Parcel"}}}
        default:
          description: A failure
          content: {application/json: {schema: {$ref: "split-document/problem.yaml"}}}
