<#-- The file in licenses/ for each licence that is the same for everyone, by a pattern of the names that POMs give it. -->
<#assign files = {
  ".*Apache.*2\\.0.*": "Apache-2.0.txt",
  "(Eclipse Public License|EPL).*2\\.0": "EPL-2.0.txt",
  "GNU General Public License.*version 2, with the Classpath exception": "GPL-2.0-with-classpath-exception.txt",
  "LGPL, version 2\\.1": "LGPL-2.1.txt",
  "Mozilla Public License.*2\\.0": "MPL-2.0.txt"
}>
<#-- The MIT and BSD licences begin with a copyright line, which no POM has. These are from each group's source. -->
<#assign notices = {
  "me.tongfei": {"text": "mit", "years": "2015-2020", "holder": "Tongfei Chen"},
  "net.sf.jopt-simple": {"text": "mit", "years": "2004-2014", "holder": "Paul R. Holser, Jr."},
  "org.java-websocket": {"text": "mit", "years": "2010-2020", "holder": "Nathan Rajlich"},
  "org.jline": {"text": "bsd_3", "years": "2002-2023", "holder": "the original author(s)", "name": "JLine project"},
  "org.ow2.asm": {"text": "bsd_3", "years": "2000-2011", "holder": "INRIA, France Telecom", "name": "copyright holders"},
  "org.slf4j": {"text": "mit", "years": "2004-2022", "holder": "QOS.ch Sarl (Switzerland)"}
}>
<#function textOf project licence>
  <#list files?keys as pattern>
    <#if licence.name?matches(pattern)><#return "licenses/" + files[pattern]></#if>
  </#list>
  <#if notices[project.groupId]?? && licence.name?matches(".*(MIT|BSD).*")>
    <#return "below, under " + project.groupId>
  </#if>
  <#stop "The archive has no text of " + licence.name + ", which " + project.artifactId + " needs">
</#function>
Third-party software in this archive
====================================

The jars in lib/ whose names do not begin with "arccheck-" are the work of others, unmodified, each under the licence
given below. Where several licences are given, the project's own page says how they combine. Copyright notices that
the authors put in a jar are still there, mostly under META-INF.

jcstress is under the GPL, and its complete source is in sources/, with the POMs that build it. The source of each
other exact version is on Maven Central. To fetch it, give the coordinates of its "Source" line to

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
  Text:    ${textOf(project, licence)}
</#list>
  Source:  ${project.groupId}:${project.artifactId}:${project.version}:jar:sources
</#list>
<#list notices?keys as group>
<#assign copyright = notices[group] organizationName = copyright.name!"">


Licence of ${group}
${""?right_pad(11 + group?length, "-")}

<#include "META-INF/licenses/${copyright.text}/license.txt.ftl">
</#list>
