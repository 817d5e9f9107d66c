<?xml version="1.0" encoding="UTF-8"?>
<!-- What the checkout's launcher runs. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>folder</id>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
