<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck-conformance</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-native</artifactId>
  <description>The line protocol, and the C driver that speaks it for a shared library</description>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-kit</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <!-- The driver is compiled on the user's machine, so its sources go in the jar. -->
      <resource>
        <directory>src/main/c</directory>
        <targetPath>dev/arccheck/natives/driver</targetPath>
      </resource>
    </resources>
  </build>
</project>
