<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sidekey-integration-tests</artifactId>
  <description>Real clusters: the harness, the demo, tests and benchmarks</description>

</project>
