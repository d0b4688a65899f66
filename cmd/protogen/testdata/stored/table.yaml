sides: [left, right]
envelope: bare
cancel: {method: stop, id: /id, answer: false}
methods:
  echo: {from: both, params: {$ref: "#/$defs/Added"}, result: {type: string}}
