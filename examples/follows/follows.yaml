table: follows

fields:
  follower: {row_key: {split: "_", part: 0}}
  followee: {row_key: {split: "_", part: 1}}
  since:    {column: f:since, type: timestamp, stored: text}

indexes:
  by_followee:
    key: [followee]
    include: [since]
