title: types whose Go form may change a value
$defs:
  Digest: {type: string, format: base64url, minLength: 4}
  Blob: {type: string, format: byte}
  Floats: {type: array, uniqueItems: true, items: {type: number, format: float}}
  Cond: {type: object, properties: {k: {type: string}}, if: {properties: {k: {const: a}}}, then: {properties: {f: {type: number, format: float}}}}
  Pow: {type: number, format: float}
  Either: {anyOf: [{type: string, format: byte, minLength: 1}, {type: string, format: date-time, maxLength: 30}]}
  Lenient: {type: object, properties: {t: {type: string, format: date-time, x-deserialize-default-on-error: true}}}
  LenientReq: {type: object, required: [t], properties: {t: {type: string, format: date-time, x-deserialize-default-on-error: true}}}
  Stamp: {type: string, format: date-time, pattern: '\.\d{3}Z$'}
  Result:
    type: object
    required: [text]
    properties:
      kind: {type: string, const: complete, default: complete, x-go-fill-default: true}
      text: {type: string}
