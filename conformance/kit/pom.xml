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
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
      <version>${jqwik.version}</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-engine</artifactId>
      <version>${jqwik.version}</version>
      <scope>runtime</scope>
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
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!--
        jqwik goes inside the kit, under another name and without its JUnit engine. On a user's class path that engine
        would run with their tests, leave a file in their project, and clash with a jqwik of their own.
      -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <promoteTransitiveDependencies>true</promoteTransitiveDependencies>
              <artifactSet>
                <includes>
                  <include>net.jqwik:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>net.jqwik</pattern>
                  <shadedPattern>dev.arccheck.kit.shaded.jqwik</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>net.jqwik:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/services/org.junit.*</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer" />
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
