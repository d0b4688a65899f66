openapi: 3.2.0
info: {title: Jobs, version: "1"}
paths:
  /job/events:
    get:
      operationId: watchJob
      responses:
        "200":
          description: Progress, as documents before 3.2 describe it
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/Progress"}}}
  /job/items:
    get:
      operationId: watchJobItems
      responses:
        "200":
          description: Progress
          content:
            text/event-stream:
              itemSchema:
                type: object
                required: [data]
                properties:
                  data: {type: string, contentMediaType: application/json, contentSchema: {$ref: "#/components/schemas/Progress"}}
  /job:
    put:
      operationId: putJob
      security: [{session: []}]
      responses:
        "200": {description: Replaced, content: {application/json: {schema: {$ref: "#/components/schemas/Progress"}}}}
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Progress"}}}}
components:
  securitySchemes:
    session: {type: apiKey, in: cookie, name: sid}
  schemas:
    Progress: {type: object, required: [step], properties: {step: {type: integer}, note: {type: string}}}
