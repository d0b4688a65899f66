openapi: 3.0.3
info: {title: Scans, version: "1"}
paths:
  /scans:
    post:
      operationId: addScans
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [about, pages]
              properties:
                about: {$ref: "#/components/schemas/About"}
                copies: {type: integer}
                note: {type: string}
                pages: {type: array, items: {type: string, format: binary}}
            encoding:
              pages: {contentType: image/png}
      responses:
        "204": {description: Stored}
components:
  schemas:
    About: {type: object, required: [title], properties: {title: {type: string}}}
