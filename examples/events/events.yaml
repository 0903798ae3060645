table: events

fields:
  kind: {family: ev, qualifier: {split: "_", part: 0}}
  purchased:
    family: ev
    prefix: purchase_
    qualifier: {split: "_", part: 1}
    type: timestamp
    stored: text
    format: epoch_millis

indexes:
  by_kind:
    key: [kind]
  by_purchase_time:
    key: [purchased]
    buckets: 4          # times rise, so one region would take every write
