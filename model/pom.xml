<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-model</artifactId>
  <description>What must happen, in plain collections</description>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
