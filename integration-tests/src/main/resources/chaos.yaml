table: chaos

fields:
  kind:  d:kind
  size:  {column: d:size, type: long, stored: binary}
  note:  {column: d:note, type: long, stored: binary}
  list:  {column: d:list, split: ","}
  tag:   {family: t, values: true}
  count: {column: n:count, type: long, stored: binary}
  trail: n:trail
  shard: {row_key: {offset: 0, length: 1}}

indexes:
  keys_only:      {key: [kind]}
  covering:       {key: [size, kind desc], include: [note], buckets: 2}
  partial:        {key: [shard, list], where: size < 500}
  counts:         {key: [count], include: [trail]}
  deferred:       {key: [kind], include: [note], writes: deferred}
  tags:           {key: [tag], writes: deferred}
  local:          {key: [kind], scope: local}
  local_covering: {key: [size], include: [note], scope: local}
  local_tags:     {key: [tag], scope: local}
  local_trails:   {key: [trail], scope: local}
