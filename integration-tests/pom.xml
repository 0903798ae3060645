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

  <properties>
    <!-- Nothing here ships. -->
    <maven.compiler.release>17</maven.compiler.release>
    <!-- The newest shell on Maven Central. It works against every supported server. -->
    <hbase.shell.version>2.4.17</hbase.shell.version>
    <log4j.version>2.17.2</log4j.version>
    <!-- What the harness and the scripts start JVMs with. See dev.sidekey.harness.Build. -->
    <launch.directory>${project.build.directory}/launch</launch.directory>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-index-spec</artifactId>
      <exclusions>
        <!-- Its jar holds them, relocated. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-deploy</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only orders the build. Servers get these classes from the jar on HDFS, as they do in production. -->
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>sidekey-coprocessor</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-testing-util</artifactId>
      <version>${hbase.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-reload4j</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-log4j12</artifactId>
        </exclusion>
        <exclusion>
          <groupId>ch.qos.reload4j</groupId>
          <artifactId>reload4j</artifactId>
        </exclusion>
        <exclusion>
          <groupId>log4j</groupId>
          <artifactId>log4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-mapreduce</artifactId>
      <version>${hbase.version}</version>
      <exclusions>
        <!-- hbase-testing-util brings all that it needs. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <!-- Logging as in an HBase distribution. -->
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <version>${log4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j-impl</artifactId>
      <version>${log4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-1.2-api</artifactId>
      <version>${log4j.version}</version>
    </dependency>
    <!-- Hadoop's MiniDFSCluster links against it without declaring it. -->
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>4.11.0</version>
      <scope>runtime</scope>
    </dependency>
    <!-- HBase leaves it out, and YARN's daemons need it. -->
    <dependency>
      <groupId>javax.ws.rs</groupId>
      <artifactId>jsr311-api</artifactId>
      <version>1.1.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>server-classpath</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.sidekey,info.picocli,me.tongfei,org.awaitility,org.mockito,net.bytebuddy</excludeGroupIds>
              <outputFile>${launch.directory}/server.classpath</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>harness-classpath</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeTypes>pom</excludeTypes>
              <outputFile>${launch.directory}/harness.classpath</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>command-classpath</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeTypes>pom</excludeTypes>
              <excludeClassifiers>tests</excludeClassifiers>
              <outputFile>${launch.directory}/command.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The shell needs its own HBase version. A plugin's dependencies are resolved apart from the module's. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>org.apache.hbase</groupId>
            <artifactId>hbase-shell</artifactId>
            <version>${hbase.shell.version}</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>prepare-launch</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="shell.classpath" refid="maven.plugin.classpath"/>
                <echo file="${launch.directory}/shell.classpath" encoding="UTF-8" message="${shell.classpath}"/>
                <echo file="${launch.directory}/archive.path" encoding="UTF-8"
                      message="${project.basedir}/../deploy/target/sidekey-${project.version}.tar.gz"/>
                <echo file="${launch.directory}/coprocessor.path" encoding="UTF-8"
                      message="${project.basedir}/../coprocessor/target/sidekey-coprocessor-${project.version}.jar"/>
                <!-- Failsafe adds to this file, so a failure of the last build would fail this one too. -->
                <delete file="${project.build.directory}/failsafe-reports/failsafe-summary.xml"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Tests are too short to repay the optimising compiler. -->
          <!-- HBase's client miscounts the rows of some batched scans of any table, and asserts on it. -->
          <argLine>@jvm.options -da:org.apache.hadoop.hbase.client.ClientScanner -Xms2g -Xmx3g -XX:MetaspaceSize=256m -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC</argLine>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <trimStackTrace>false</trimStackTrace>
          <systemPropertyVariables>
            <log4j2.configurationFile>cluster-log4j2.properties</log4j2.configurationFile>
          </systemPropertyVariables>
        </configuration>
        <!-- One JVM after the other, so that two clusters never run at once. -->
        <executions>
          <execution>
            <id>embedded</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <excludedGroups>processes,secured</excludedGroups>
              <systemPropertyVariables>
                <sidekey.log>${project.build.directory}/logs/embedded.log</sidekey.log>
                <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>secured</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <groups>secured</groups>
              <!-- With a JVM for each class, one would start for every class that lacks the tag too. -->
              <includes>
                <include>**/security/*IT.java</include>
              </includes>
              <reuseForks>false</reuseForks>
              <systemPropertyVariables>
                <sidekey.log>${project.build.directory}/logs/secured.log</sidekey.log>
                <sidekey.log.append>true</sidekey.log.append>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>processes</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <groups>processes</groups>
              <systemPropertyVariables>
                <sidekey.log>${project.build.directory}/logs/processes.log</sidekey.log>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
