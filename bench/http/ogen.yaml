# ogen at its fastest: without OpenTelemetry, and with the checks that it makes by default.
generator:
  features:
    disable: [ogen/otel]
