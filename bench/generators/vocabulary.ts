const list = (text: string) => text.trim().split(/,\s*/);

export interface Topic {
  category: string;
  docsFolder: string;
  tags: string[];
  things: string[];
  people: string[];
  problems: string[];
}

export const TOPICS: Topic[] = [
  {
    category: "Environment",
    docsFolder: "guide",
    tags: list("water, wildlife, energy"),
    things: list(`salt marsh, flood barrier, orchard, reservoir, wind farm, peat bog, fish ladder, compost yard,
      sea wall, nature reserve, tree nursery, solar field, oyster bed, drainage canal, meadow, pumping station`),
    people: list(`farmers, rangers, beekeepers, anglers, foresters, ecologists, gardeners, birdwatchers, landowners,
      hydrologists, shepherds, conservationists`),
    problems: list(`coastal erosion, drought, algae, storm damage, soil loss, invasive knotweed, silt, late frost,
      overgrazing, polluted runoff`),
  },
  {
    category: "Business",
    docsFolder: "guide/advanced",
    tags: list("jobs, retail, housing"),
    things: list(`bakery, credit union, shipyard, covered market, brewery, textile mill, warehouse, print shop, dairy,
      foundry, hotel, auction house, cannery, furniture workshop, bookshop, trading estate`),
    people: list(`shopkeepers, apprentices, exporters, accountants, suppliers, investors, landlords, welders,
      wholesalers, customers, lenders, stallholders`),
    problems: list(`rising rent, unpaid debt, weak demand, foreign competition, staff turnover, inflation, paperwork,
      unsold stock, costly insurance, late delivery`),
  },
  {
    category: "Science",
    docsFolder: "reference",
    tags: list("research, health, education"),
    things: list(`observatory, seed bank, weather station, laboratory, fossil archive, clinic, radio telescope,
      herbarium, wave tank, survey vessel, planetarium, greenhouse, sensor network, aquarium, field school, cold store`),
    people: list(`astronomers, chemists, technicians, nurses, geologists, students, statisticians, botanists, lecturers,
      physicists, divers, pharmacists`),
    problems: list(`missing data, contamination, stray light, faulty wiring, measurement error, ageing equipment,
      humidity, vibration, obsolete software, uncertain funding`),
  },
  {
    category: "Culture",
    docsFolder: "tutorials",
    tags: list("music, history, festivals"),
    things: list(`theatre, library, brass band, gallery, cinema, choir, folk museum, sculpture park, dance hall,
      pottery, bandstand, poetry fair, puppet company, record label, bell tower, youth orchestra`),
    people: list(`actors, curators, painters, novelists, fiddlers, archivists, dancers, weavers, critics, singers,
      photographers, translators`),
    problems: list(`damp, poor attendance, vandalism, dry rot, lost sponsorship, noise, overcrowding, neglect,
      bad publicity, crumbling plaster`),
  },
  {
    category: "Transport",
    docsFolder: "reference/operations",
    tags: list("railways, cycling, planning"),
    things: list(`ferry, tram line, footbridge, night bus, cycle path, ring road, airfield, freight depot, tunnel,
      branch railway, harbour, viaduct, signal box, car park, towpath, cable car`),
    people: list(`commuters, drivers, cyclists, mechanics, pilots, hauliers, conductors, surveyors, pedestrians,
      dockers, couriers, engineers`),
    problems: list(`congestion, corrosion, fog, subsidence, fare evasion, black ice, speeding, driver fatigue,
      worn track, roadside flooding`),
  },
];

export const AUTHORS = list("Maren Okafor, Tobias Lindqvist, Priya Raman, Callum Devereux, Ines Carvalho, Hana Sato");

export const WORDS: Record<string, string[]> = {
  place: list(`Alderwick, Brackenford, Cawdle, Dunmere, Eastharrow, Fennick, Gullhaven, Hartsop, Ivybourne, Kelmouth,
    Larkfield, Marlstow, Netherby, Oxcombe, Pennard, Quarley, Redmarsh, Saltby, Thornwell, Ulverne, Westray, Yarrow`),
  first: list(`Ada, Bruno, Celia, Dmitri, Esther, Farid, Greta, Hamish, Imogen, Jonas, Keziah, Luca, Mirela, Noor,
    Osric, Paloma, Quentin, Rosa, Stefan, Thandi, Ursula, Viktor, Wren, Yusuf`),
  last: list(`Abara, Bellamy, Costa, Drummond, Eriksen, Farrow, Gallagher, Haddad, Ibsen, Jarvis, Kowalski, Lacey,
    Mbeki, Novak, Oakes, Petrov, Quill, Rourke, Sandoval, Tennant, Underhill, Varga, Whitlock, Zeller`),
  role: list(`treasurer, manager, founder, caretaker, chief inspector, deputy director, secretary, longtime volunteer,
    legal adviser, former chair, spokesperson, trustee`),
  body: list(`the county council, the parish meeting, a regional charity, the planning board, the ministry,
    an independent panel, the chamber of commerce, a residents’ association, the audit office, the university`),
  adjective: list(`modest, ambitious, fragile, overdue, costly, unusual, temporary, popular, cautious, practical,
    awkward, generous, disputed, remarkable, simple, risky, sensible, uneven, promising, stubborn, quiet, bold`),
  document: list(`report, survey, petition, budget, proposal, contract, review, timetable, estimate, inventory, letter,
    forecast, blueprint, ledger, study, grant application`),
  act: list(`repair, expand, reopen, inspect, relocate, protect, rebuild, modernise, sell, insure, share, restore,
    document, finance, simplify, manage, rescue, redesign`),
  acted: list(`praised, questioned, visited, defended, measured, criticised, photographed, supported, examined,
    abandoned, rediscovered, toured, studied, adopted, mapped, overlooked`),
  said: list("said, argued, explained, admitted, insisted, recalled, warned, noted, suggested, added"),
  when: list(`last spring, earlier this week, before dawn, during the holidays, over the winter, two summers ago,
    after the election, at harvest time, within a fortnight, late last year, at short notice, a decade ago`),
  soon: list(`by autumn, next year, before the clocks change, within six months, after the thaw, in the coming weeks,
    by midsummer, once the accounts close, ahead of the next vote`),
  manner: list(`slowly, openly, reluctantly, carefully, repeatedly, quietly, warmly, briefly, publicly, patiently,
    sharply, eagerly`),
  link: list(`Even so, Meanwhile, In practice, For now, By contrast, On balance, As a result, All the same, In private,
    Until recently, To begin with, More surprisingly`),
  resource: list(`money, patience, timber, storage space, training, daylight, goodwill, skilled labour, spare parts,
    expert advice, electricity, time`),
  count: list("three, four, five, six, seven, eight, nine, eleven, twelve, fifteen, twenty, thirty, forty"),
  span: list("days, weeks, months, seasons, years"),
};
