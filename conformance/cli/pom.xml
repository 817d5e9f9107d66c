<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck-conformance</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-cli</artifactId>
  <description>The command line: chooses a target and calls the kit</description>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-kit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-native</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-defects</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-reference</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>arccheck</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <descriptors>
                <descriptor>src/assembly/distribution.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
