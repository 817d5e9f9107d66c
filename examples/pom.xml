<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.arccheck</groupId>
    <artifactId>arccheck</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>arccheck-examples</artifactId>
  <description>Lints the standalone example, and builds it as a user would: against an installed kit</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.arccheck</groupId>
      <artifactId>arccheck-kit</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>naive-runtime/src/main/java</sourceDirectory>
    <testSourceDirectory>naive-runtime/src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>true</skipTests>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <skipInstallation>${skipTests}</skipInstallation>
          <skipInvocation>${skipTests}</skipInvocation>
          <projectsDirectory>naive-runtime</projectsDirectory>
          <pomIncludes>
            <pomInclude>pom.xml</pomInclude>
          </pomIncludes>
          <cloneProjectsTo>${project.build.directory}/standalone</cloneProjectsTo>
          <cloneClean>true</cloneClean>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>scratch-settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <goals>
            <goal>verify</goal>
          </goals>
          <properties>
            <arccheck.time>8s</arccheck.time>
          </properties>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
