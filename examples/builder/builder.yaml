title: a build protocol
description: An editor has a worker build targets. The worker reads the editor's unsaved files, and reports its progress.

x-rpc:
  sides: [editor, worker]
  cancel: {method: $/cancel, id: /id}
  methods:
    build:
      description: Builds one target from its sources.
      from: editor
      params: {$ref: "#/$defs/Job"}
      result: {$ref: "#/$defs/Report"}
      errors:
        NoFile: {code: 1, data: {$ref: "#/$defs/File"}}
    file/read:
      description: Returns a file's text as it is in the editor, saved or not.
      x-go-name: ReadFile
      from: worker
      params: {$ref: "#/$defs/File"}
      result: {type: string}
      errors:
        NoFile: {code: 1, data: {$ref: "#/$defs/File"}}
    progress:
      description: Tells that a source is done.
      from: worker
      params: {$ref: "#/$defs/Step"}

$defs:
  Job:
    description: A target and what it is made of.
    type: object
    properties:
      target: {type: string, pattern: "^[a-z]+$"}
      sources: {type: array, items: {type: string}, minItems: 1}
    required: [target, sources]
    additionalProperties: false
  Report:
    description: The outcome of a build.
    type: object
    properties:
      lines: {type: integer, minimum: 0}
    required: [lines]
    additionalProperties: false
  File:
    description: A file of the project.
    type: object
    properties:
      path: {type: string}
    required: [path]
    additionalProperties: false
  Step:
    description: A source that is done.
    type: object
    properties:
      path: {type: string}
      percent: {type: integer, minimum: 0, maximum: 100}
    required: [path, percent]
    additionalProperties: false
