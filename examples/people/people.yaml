table: people

fields:
  name: p:name
  born_in: p:born_in
  age: {column: p:age, type: int, stored: binary}

indexes:
  by_city:
    key: [born_in]
  by_age:
    key: [age]
  by_city_and_age:
    key: [born_in, age]
