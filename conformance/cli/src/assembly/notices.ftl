Third-party software in this archive
====================================

The jars in lib/ whose names do not begin with "arccheck-" are the work of others, unmodified, each under the licence
given below. Where several licences are given, the project's own page says how they combine. Copyright notices that
the authors put in a jar are still there, mostly under META-INF.

The source of each exact version is on Maven Central. To fetch it, give the coordinates of its "Source" line to

    mvn dependency:copy -DoutputDirectory=. -Dartifact=COORDINATES
<#list dependencyMap as entry>
<#assign project = entry.getKey()>

${project.artifactId}-${project.version}.jar
  Name:    ${project.name}
<#if project.url??>
  Home:    ${project.url}
</#if>
<#list project.licenses as licence>
  Licence: ${licence.name}<#if licence.url??>, ${licence.url}</#if>
</#list>
  Source:  ${project.groupId}:${project.artifactId}:${project.version}:jar:sources
</#list>
