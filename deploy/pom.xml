<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sidekey-deploy</artifactId>
  <description>The sidekey command</description>

  <dependencies>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-client</artifactId>
      <version>${hbase.oldest.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
