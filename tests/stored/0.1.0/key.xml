<?xml version="1.0" encoding="UTF-8"?>
<stories format_version="1">
  <story message_id="DEMO-0001">
    <incident id="1">
      <date>14 MAR 90</date>
      <location>PERU: PUERTO ALBA (CITY)</location>
      <type>BOMBING</type>
      <stage>ACCOMPLISHED</stage>
      <category>TERRORIST ACT</category>
      <instrument>
        <name>CAR BOMB</name>
        <type>VEHICLE BOMB</type>
      </instrument>
      <perpetrator>
        <individual>
          <alternative>TWO MASKED MEN</alternative>
          <alternative>MASKED MEN</alternative>
        </individual>
      </perpetrator>
      <perpetrator>
        <organization>
          <alternative>RED DAWN FRONT</alternative>
          <alternative>RDF</alternative>
        </organization>
        <confidence>CLAIMED OR ADMITTED</confidence>
      </perpetrator>
      <physical_target>
        <name>
          <alternative>COASTAL SAVINGS BANK</alternative>
          <alternative>BANK</alternative>
        </name>
        <type>FINANCIAL</type>
        <number>1</number>
        <effect>SOME DAMAGE</effect>
      </physical_target>
      <physical_target optional="true">
        <name optional="true">
          <alternative>KIOSK</alternative>
        </name>
        <type optional="true">
          <alternative>COMMERCIAL</alternative>
        </type>
        <number optional="true">
          <alternative>1</alternative>
        </number>
        <effect optional="true">
          <alternative>DESTROYED</alternative>
        </effect>
      </physical_target>
      <human_target>
        <description>CUSTOMERS</description>
        <type>CIVILIAN</type>
        <number>3</number>
        <effect>DEATH</effect>
      </human_target>
      <human_target>
        <description>CUSTOMERS</description>
        <type>CIVILIAN</type>
        <number>2</number>
        <effect>INJURY</effect>
      </human_target>
    </incident>
  </story>
  <story message_id="DEMO-0002">
    <incident id="1">
      <date>- 02 APR 90</date>
      <location>COLOMBIA: VILLA SERENA (TOWN)</location>
      <type>KIDNAPPING</type>
      <stage>ACCOMPLISHED</stage>
      <category>TERRORIST ACT</category>
      <perpetrator>
        <individual>GUNMEN</individual>
      </perpetrator>
      <human_target>
        <name>ANA RUIZ MOLINA</name>
        <description>MAYOR</description>
        <type>GOVERNMENT OFFICIAL</type>
        <number>1</number>
      </human_target>
    </incident>
    <incident id="2">
      <date>02 APR 90</date>
      <location>COLOMBIA: VILLA SERENA (TOWN)</location>
      <type>ATTACK</type>
      <stage>ACCOMPLISHED</stage>
      <category>TERRORIST ACT</category>
      <instrument>
        <type>GUN</type>
      </instrument>
      <perpetrator>
        <individual>GUNMEN</individual>
      </perpetrator>
      <physical_target>
        <name>POLICE POST</name>
        <type>LAW ENFORCEMENT FACILITY</type>
        <number>1</number>
      </physical_target>
      <human_target>
        <name>RAUL VEGA</name>
        <description>OFFICER</description>
        <type>LAW ENFORCEMENT</type>
        <number>1</number>
        <effect>INJURY</effect>
      </human_target>
    </incident>
  </story>
  <story message_id="DEMO-0003"/>
  <story message_id="DEMO-0004">
    <incident id="1">
      <date>20 MAY 90</date>
      <location>GUATEMALA</location>
      <type>ARSON</type>
      <stage>ACCOMPLISHED</stage>
      <category>TERRORIST ACT</category>
      <perpetrator>
        <organization>HIGHLAND BRIGADE</organization>
        <confidence>SUSPECTED OR ACCUSED BY AUTHORITIES</confidence>
      </perpetrator>
      <physical_target>
        <name>COFFEE MILL</name>
        <type>COMMERCIAL</type>
        <number>1</number>
        <effect>DESTROYED</effect>
      </physical_target>
    </incident>
  </story>
</stories>
