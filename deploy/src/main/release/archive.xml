<?xml version="1.0" encoding="UTF-8"?>
<!-- Every mode is given, so that the archive does not depend on the builder's umask. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>bin/sidekey</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../coprocessor/target/sidekey-coprocessor-${project.version}.jar</source>
      <outputDirectory>coprocessor</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>shell/sidekey.rb</source>
      <outputDirectory>shell</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/sidekey.bash</source>
      <outputDirectory>completion</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../index-spec/src/main/resources/META-INF/THIRD-PARTY-shaded.txt</source>
      <outputDirectory>licenses</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>src/main/release/THIRD-PARTY-lib.txt</source>
      <outputDirectory>licenses</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>NOTICE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </dependencySet>
  </dependencySets>
</assembly>
