table: cities

fields:
  name:       {column: d:name, ignore_case: true}
  country:    d:country
  kind:       d:feature_code
  population: {column: d:population, type: long, stored: text}

indexes:
  by_name:
    key: [name]
  by_size:
    key: [country, population desc]
    include: [name]
  by_kind:
    key: [kind]
    scope: local
