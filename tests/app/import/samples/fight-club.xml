<?xml version="1.0" encoding="UTF-8"?>
<compendium version="5">
  <monster>
    <name>Cellar Toad</name><size>L</size><type>beast</type><ac>11 (natural armor)</ac><hp>30 (4d10+8)</hp>
    <str>15</str><dex>12</dex><con>14</con><save>Con +4</save><resist>poison</resist><cr>1</cr>
    <action><name>Tongue (3/Day)</name><text>Melee Weapon Attack: +4 to hit. Hit: 7 (1d10 + 2) acid damage.</text></action>
  </monster>
</compendium>
