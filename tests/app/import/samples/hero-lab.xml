<?xml version="1.0" encoding="UTF-8"?>
<document signature="Hero Lab Export">
  <public>
    <character role="pc" name="Pell Arden">
      <challengerating value="2" text="CR 2"/>
      <health hitdice="3d10+6" hitpoints="27" currenthp="27"/>
      <attributes><attribute name="Dexterity"><attrvalue text="14" base="14" modified="14"/></attribute></attributes>
      <saves><save abbr="Fort" save="+5"/></saves>
      <armorclass ac="17" touch="12" flatfooted="15" fromarmor="+5" fromdexterity="+2"/>
      <initiative total="+2"/>
      <melee><weapon name="Longsword" attack="+6" damage="1d8+3" crit="19-20/×2" typetext="S"/></melee>
    </character>
  </public>
</document>
