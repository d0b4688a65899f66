package: oapi
output: apis/oapi/oapi.go
generate: {models: true, client: true, std-http-server: true, strict-server: true, embedded-spec: true}
