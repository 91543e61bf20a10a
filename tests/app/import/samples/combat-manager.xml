<?xml version="1.0" encoding="utf-8"?>
<ArrayOfMonster>
  <Monster>
    <Name>Rust Moth</Name><CR>1/2</CR><Alignment>N</Alignment><Size>Small</Size><Type>vermin</Type><Init>2</Init>
    <AC>14, touch 13, flat-footed 12</AC><AC_Mods>(+2 Dex, +1 natural, +1 size)</AC_Mods><HP>9</HP><HD>(2d8)</HD>
    <Fort>3</Fort><Ref>2</Ref><Will>0</Will><Melee>bite +2 (1d4 plus rust)</Melee>
    <AbilitiyScores>Str 10, Dex 15, Con 11, Int -, Wis 10, Cha 2</AbilitiyScores>
  </Monster>
</ArrayOfMonster>
