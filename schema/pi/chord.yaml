$schema: https://json-schema.org/draft/2020-12/schema
title: Chord services
description: >-
  What Pi's envelopes carry: service calls, catalogues, snapshots of replicated state,
  and the updates and ops that change it.

$defs:
  Call:
    description: A call of one method, with positional arguments.
    type: object
    properties:
      serviceId: {type: string, minLength: 1}
      instance: {$ref: "#/$defs/Address"}
      member: {type: string, minLength: 1}
      args: {type: array, items: {}}
    required: [serviceId, member, args]
    additionalProperties: false

  Address:
    description: One instance of a keyed service. The generation rises each time its key is used again.
    type: object
    properties:
      key: {type: string, minLength: 1}
      generation: {type: integer, minimum: 1}
    required: [key, generation]
    additionalProperties: false

  Mode:
    description: Whether a service has one instance, or any number under keys.
    enum: [singleton, keyed]

  Catalogue:
    description: The services of one target, in the order they were registered.
    type: array
    items: {$ref: "#/$defs/CatalogueEntry"}

  CatalogueEntry:
    description: One service of a Catalogue.
    type: object
    properties:
      serviceId: {type: string, minLength: 1}
      mode: {$ref: "#/$defs/Mode"}
    required: [serviceId, mode]
    additionalProperties: false

  SubscribeArgs:
    description: The arguments of the control call subscribe, which answers with a Snapshot.
    type: array
    prefixItems:
      - {title: subscriptionId, type: string, minLength: 1}
      - {title: serviceId, type: string, minLength: 1}
      - {title: mode, $ref: "#/$defs/Mode"}
    minItems: 3
    items: false

  UnsubscribeArgs:
    description: The arguments of the control call unsubscribe.
    type: array
    prefixItems:
      - {title: subscriptionId, type: string, minLength: 1}
    minItems: 1
    items: false

  Snapshot:
    description: A whole service at the start of a subscription.
    type: object
    properties:
      serviceId: {type: string, minLength: 1}
      mode: {$ref: "#/$defs/Mode"}
      instances: {type: array, items: {$ref: "#/$defs/Instance"}}
    required: [serviceId, mode, instances]
    additionalProperties: false

  Instance:
    description: The members of one instance. A singleton's has no address.
    type: object
    properties:
      instance: {$ref: "#/$defs/Address"}
      members: {type: array, items: {$ref: "#/$defs/Member"}}
    required: [members]
    additionalProperties: false

  Member:
    description: A method or a state.
    oneOf:
      - $ref: "#/$defs/MethodMember"
      - $ref: "#/$defs/StateMember"

  MethodMember:
    description: A member that can be called.
    type: object
    properties:
      name: {type: string, minLength: 1}
      kind: {const: method}
    required: [name, kind]
    additionalProperties: false

  StateMember:
    description: A member that is replicated. Its ops begin with a Replace.
    type: object
    properties:
      name: {type: string, minLength: 1}
      kind: {const: state}
      sequence: {type: integer, minimum: 0}
      ops: {type: array, items: {$ref: "#/$defs/Op"}}
    required: [name, kind, sequence, ops]
    additionalProperties: false

  Update:
    description: News for one subscription.
    oneOf:
      - $ref: "#/$defs/StateUpdate"
      - $ref: "#/$defs/Unavailable"
      - $ref: "#/$defs/Replaced"
      - $ref: "#/$defs/Spawned"
      - $ref: "#/$defs/Closed"
      - $ref: "#/$defs/Reset"

  StateUpdate:
    description: A batch of ops for one state. Its sequence is one more than the last.
    type: object
    properties:
      type: {const: state}
      instance: {$ref: "#/$defs/Address"}
      member: {type: string, minLength: 1}
      sequence: {type: integer, minimum: 1}
      ops: {type: array, items: {$ref: "#/$defs/Op"}}
    required: [type, member, sequence, ops]
    additionalProperties: false

  Unavailable:
    description: A singleton has lost its provider.
    type: object
    properties:
      type: {const: unavailable}
    required: [type]
    additionalProperties: false

  Replaced:
    description: A singleton has a new provider, with the same members.
    type: object
    properties:
      type: {const: replaced}
      snapshot: {$ref: "#/$defs/Instance"}
    required: [type, snapshot]
    additionalProperties: false

  Spawned:
    description: A keyed service has a new instance.
    type: object
    properties:
      type: {const: spawned}
      instance: {$ref: "#/$defs/Instance"}
    required: [type, instance]
    additionalProperties: false

  Closed:
    description: An instance of a keyed service has ended.
    type: object
    properties:
      type: {const: closed}
      instance: {$ref: "#/$defs/Address"}
    required: [type, instance]
    additionalProperties: false

  Reset:
    description: A new start in place of a backlog. Chord 0.85.1 does not know it.
    type: object
    properties:
      type: {const: reset}
      snapshot: {$ref: "#/$defs/Snapshot"}
    required: [type, snapshot]
    additionalProperties: false

  Op:
    description: One step of a batch. A short op acts where the last op with a Ref in its batch did.
    anyOf:
      - $ref: "#/$defs/Replace"
      - $ref: "#/$defs/Define"
      - $ref: "#/$defs/Set"
      - $ref: "#/$defs/ShortSet"
      - $ref: "#/$defs/Delete"
      - $ref: "#/$defs/ShortDelete"
      - $ref: "#/$defs/Append"
      - $ref: "#/$defs/ShortAppend"
      - $ref: "#/$defs/Truncate"
      - $ref: "#/$defs/ShortTruncate"
      - $ref: "#/$defs/Splice"
      - $ref: "#/$defs/ShortSplice"
      - $ref: "#/$defs/Move"
      - $ref: "#/$defs/ShortMove"

  Replace:
    description: Replaces the whole state, and forgets all path ids.
    type: array
    prefixItems:
      - {const: r}
      - {title: value}
    minItems: 2
    items: false

  Define:
    description: Gives a path an id, for this batch and later ones.
    type: array
    prefixItems:
      - {const: "#"}
      - {title: id, type: integer, minimum: 0}
      - {title: path, $ref: "#/$defs/Path"}
    minItems: 3
    items: false

  Set:
    description: Sets a key, overwrites an element, or adds one at the end.
    type: array
    prefixItems:
      - {const: s}
      - {title: ref, $ref: "#/$defs/Ref"}
      - {title: value}
    minItems: 3
    items: false

  ShortSet:
    description: A Set without its Ref.
    type: array
    prefixItems:
      - {const: s}
      - {title: value}
    minItems: 2
    items: false

  Delete:
    description: Removes a key or an element.
    type: array
    prefixItems:
      - {const: d}
      - {title: ref, $ref: "#/$defs/Ref"}
    minItems: 2
    items: false

  ShortDelete:
    description: A Delete without its Ref.
    type: array
    prefixItems:
      - {const: d}
    minItems: 1
    items: false

  Append:
    description: Adds to the end of a text.
    type: array
    prefixItems:
      - {const: a}
      - {title: ref, $ref: "#/$defs/Ref"}
      - {title: text, type: string}
    minItems: 3
    items: false

  ShortAppend:
    description: An Append without its Ref.
    type: array
    prefixItems:
      - {const: a}
      - {title: text, type: string}
    minItems: 2
    items: false

  Truncate:
    description: Removes the start of a text, counted in UTF-16 code units.
    type: array
    prefixItems:
      - {const: t}
      - {title: ref, $ref: "#/$defs/Ref"}
      - {title: count, type: integer, minimum: 0}
    minItems: 3
    items: false

  ShortTruncate:
    description: A Truncate without its Ref.
    type: array
    prefixItems:
      - {const: t}
      - {title: count, type: integer, minimum: 0}
    minItems: 2
    items: false

  Splice:
    description: Replaces a run of an array's elements.
    type: array
    prefixItems:
      - {const: p}
      - {title: ref, $ref: "#/$defs/Ref"}
      - {title: index, type: integer, minimum: 0}
      - {title: count, type: integer, minimum: 0}
      - {title: items, type: array, items: {}}
    minItems: 5
    items: false

  ShortSplice:
    description: A Splice without its Ref.
    type: array
    prefixItems:
      - {const: p}
      - {title: index, type: integer, minimum: 0}
      - {title: count, type: integer, minimum: 0}
      - {title: items, type: array, items: {}}
    minItems: 4
    items: false

  Move:
    description: Reorders an array, naming the old place of each element. Chord 0.85.1 does not know it.
    type: array
    prefixItems:
      - {const: m}
      - {title: ref, $ref: "#/$defs/Ref"}
      - {title: order, type: array, items: {type: integer, minimum: 0}}
    minItems: 3
    items: false

  ShortMove:
    description: A Move without its Ref.
    type: array
    prefixItems:
      - {const: m}
      - {title: order, type: array, items: {type: integer, minimum: 0}}
    minItems: 2
    items: false

  Ref:
    description: Where an op acts.
    oneOf:
      - $ref: "#/$defs/Path"
      - $ref: "#/$defs/PathId"

  PathId:
    description: A path that a Define has numbered.
    type: integer
    minimum: 0

  Path:
    description: The way from the top of a state to a value in it.
    type: array
    items: {$ref: "#/$defs/Segment"}

  Segment:
    description: One step of a Path.
    oneOf:
      - $ref: "#/$defs/Key"
      - $ref: "#/$defs/Index"

  Key:
    description: A key of an object, other than those that lead to a JavaScript prototype.
    type: string
    not: {enum: [__proto__, constructor, prototype]}

  Index:
    description: A place in an array. In an object it is the key with that decimal spelling.
    type: integer
    minimum: 0
