<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sidekey-client</artifactId>
  <description>Index queries and administration for applications</description>

  <dependencies>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-index-spec</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-client</artifactId>
      <version>${hbase.oldest.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>javadoc</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <configuration>
              <!-- The other packages are internal. -->
              <sourceFileIncludes>
                <sourceFileInclude>dev/sidekey/client/*.java</sourceFileInclude>
                <sourceFileInclude>dev/sidekey/client/admin/*.java</sourceFileInclude>
              </sourceFileIncludes>
              <doclint>all,-missing</doclint>
              <show>public</show>
              <quiet>true</quiet>
              <bottom>Licensed under the Apache License, Version 2.0.</bottom>
              <locale>en</locale>
              <notimestamp>true</notimestamp>
              <detectJavaApiLink>false</detectJavaApiLink>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
