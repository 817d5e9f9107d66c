<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck-conformance</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-stress</artifactId>
  <description>Races on real threads. A module of its own keeps jcstress, and its GPL, out of the kit.</description>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-kit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-reference</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
