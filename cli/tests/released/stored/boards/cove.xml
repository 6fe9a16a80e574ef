<?xml version="1.0" encoding="UTF-8"?>
<java version="1.6.0" class="java.beans.XMLDecoder">
 <object class="isnork.sim.SeaLifePrototype">
  <void property="dangerous">
   <boolean>true</boolean>
  </void>
  <void property="happiness">
   <int>600</int>
  </void>
  <void property="maxCount">
   <int>2</int>
  </void>
  <void property="minCount">
   <int>1</int>
  </void>
  <void property="name">
   <string>Kraken</string>
  </void>
  <void property="speed">
   <int>1</int>
  </void>
 </object>
 <object class="isnork.sim.SeaLifePrototype">
  <void property="dangerous">
   <boolean>false</boolean>
  </void>
  <void property="happiness">
   <int>12</int>
  </void>
  <void property="maxCount">
   <int>14</int>
  </void>
  <void property="minCount">
   <int>8</int>
  </void>
  <void property="name">
   <string>Squid</string>
  </void>
  <void property="speed">
   <int>1</int>
  </void>
 </object>
 <object class="isnork.sim.SeaLifePrototype">
  <void property="dangerous">
   <boolean>false</boolean>
  </void>
  <void property="happiness">
   <int>2</int>
  </void>
  <void property="maxCount">
   <int>30</int>
  </void>
  <void property="minCount">
   <int>20</int>
  </void>
  <void property="name">
   <string>Barnacle</string>
  </void>
  <void property="speed">
   <int>0</int>
  </void>
 </object>
</java>
