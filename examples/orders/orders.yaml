table: orders

fields:
  user:     {row_key: {offset: 0, length: 8}, type: long, stored: binary, transform: reverse_bits}
  placed:   {row_key: {offset: 8, length: 8}, type: timestamp, stored: binary, transform: invert}
  order_id: d:order_id
  merchant: d:merchant
  status:   d:status
  amount:   {column: d:amount, type: decimal, stored: text}

indexes:
  by_order_id:
    key: [order_id]
    buckets: 4          # ids rise, so one region would take every write
    bucket_by: value    # a lookup still asks only one
  by_merchant:
    key: [merchant, placed desc]
    include: [amount, status]
  unpaid:
    key: [placed]
    where: status = 'UNPAID'
