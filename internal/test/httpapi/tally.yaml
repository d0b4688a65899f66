swagger: "2.0"
info: {title: Tally, version: "1"}
paths:
  /tally:
    post:
      operationId: tally
      consumes: [application/x-www-form-urlencoded]
      parameters:
        - {name: rows, in: query, type: array, collectionFormat: pipes, items: {type: array, items: {type: integer}}}
        - {name: csv, in: formData, type: array, items: {type: integer}}
        - {name: pipes, in: formData, type: array, items: {type: integer}, collectionFormat: pipes}
        - {name: multi, in: formData, type: array, items: {type: integer}, collectionFormat: multi}
      responses:
        204: {description: Counted}
