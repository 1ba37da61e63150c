echo begin\n
print hero
print nobody
print pending
print world
print empty
print moved_from
tessera-entity world hero
tessera-entity &world rock
tessera-entity world dead
tessera-entity world gap
tessera-entity world nobody
tessera-entity world pending
tessera-entity world last
tessera-entity borrowed last
tessera-entity moved_from last
set print elements 2
print borrowed
echo end\n
