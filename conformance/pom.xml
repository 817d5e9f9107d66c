<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-conformance</artifactId>
  <description>The checker</description>
  <packaging>pom</packaging>

  <modules>
    <module>kit</module>
    <module>native</module>
    <module>stress</module>
    <module>defects</module>
    <module>cli</module>
  </modules>
</project>
