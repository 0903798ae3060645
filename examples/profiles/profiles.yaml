table: profiles

fields:
  tag: {family: tag}

indexes:
  by_tag:
    key: [tag]
    writes: deferred    # a job that tags millions of users never waits for the index
