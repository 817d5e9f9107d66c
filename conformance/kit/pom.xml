<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck-conformance</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-kit</artifactId>
  <description>Generate, run, judge, shrink and report</description>

  <properties>
    <!-- From 9.11 ASM limits the work on one method, and Lincheck then leaves a large class as it is, in silence. -->
    <asm.version>9.10.1</asm.version>
    <!-- The lincheck package uses internal classes of this very version. -->
    <lincheck.version>3.7</lincheck.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only for dev.arccheck.kit.jqwik. Users of that package bring jqwik themselves, and others get none. -->
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
      <version>${jqwik.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>${lincheck.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck-jvm-agent</artifactId>
      <version>${lincheck.version}</version>
    </dependency>
    <!-- Lincheck brings an ASM that refuses the classes of JDK 27. Each part that it uses is named here, so that users get these too. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jacoco</groupId>
      <artifactId>org.jacoco.core</artifactId>
      <version>0.8.16</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- On unless -Dquick is given, as the launcher does. -->
    <profile>
      <id>documented</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
