// The demo site's text. The town, its people and its paper are invented.

export interface Story {
  slug: string;
  title: string;
  author: string;
  date: string;
  paragraphs: string[];
}

export const STORIES: Story[] = [
  {
    slug: "ferry-returns",
    title: "The morning ferry returns after two winters",
    author: "Ines Marlow",
    date: "2026-03-02T07:30:00+01:00",
    paragraphs: [
      "The first boat in two winters left the north pier at seven on Monday, with forty passengers, six bicycles and a crate of seedlings bound for the island school.",
      "The service stopped when a storm tore away the landing stage. Its replacement floats, so it rises with the tide instead of standing against it.",
      "Fares stay as they were until the autumn, when the harbour board will count the passengers and decide whether an evening crossing would pay.",
    ],
  },
  {
    slug: "library-lends-tools",
    title: "The library now lends drills as well as books",
    author: "Tomas Eide",
    date: "2026-03-09T09:00:00+01:00",
    paragraphs: [
      "A library card is now good for a drill, a ladder or a wallpaper steamer. The tools stand in what used to be the map room, and may be kept for a week.",
      "Most of the two hundred items were given by people who had used them once. A retired shipwright checks each one on Saturdays and sharpens what needs it.",
      "The longest waiting list so far is for the apple press, although the harvest is half a year away.",
    ],
  },
  {
    slug: "terns-nest-on-roof",
    title: "Terns take over the fish market's roof",
    author: "Ines Marlow",
    date: "2026-04-20T12:15:00+02:00",
    paragraphs: [
      "Thirty pairs of terns have settled on the gravel roof of the fish market, which from the air must look like a beach without foxes.",
      "Repairs to the skylights have been put off until August, when the chicks will have flown. Stallholders have been issued with hats.",
      "Volunteers will count the nests each week from the church tower, and ask that nobody fly a drone over the square.",
    ],
  },
  {
    slug: "tide-mill-turns-again",
    title: "The tide mill grinds its first flour since 1931",
    author: "Priya Oakes",
    date: "2026-05-11T16:45:00+02:00",
    paragraphs: [
      "After nine years of weekend work, the wheel of the old tide mill turned under its own power on Sunday and ground eleven kilos of rye.",
      "The mill pond fills at high water and drives the wheel for about three hours as it drains, so the miller's shift moves by fifty minutes each day.",
      "The flour will be sold at the bakery on Rope Street, and the money will go towards a second pair of stones.",
    ],
  },
  {
    slug: "night-bus-trial",
    title: "A night bus will run on trial through the summer",
    author: "Tomas Eide",
    date: "2026-06-01T08:00:00+02:00",
    paragraphs: [
      "From Friday a bus will leave the station at midnight and again at two, calling at the cannery, the hospital and the campsite.",
      "Shift workers asked for the route last year. A survey found that one in five of them walked home along the coast road, which has no lights.",
      "The trial ends in September. The council says that twelve passengers a trip would be enough to keep it.",
    ],
  },
  {
    slug: "school-weather-station",
    title: "Pupils' weather station beats the official forecast",
    author: "Priya Oakes",
    date: "2026-06-15T10:20:00+02:00",
    paragraphs: [
      "A weather station built by the top class of the island school called the morning fog correctly on twenty-six days out of thirty in May.",
      "The regional forecast managed nineteen. The pupils say that the secret is a thermometer hung in the water, since fog comes when warm air meets a cold sea.",
      "The ferry's captain now reads their forecast before he reads any other, and has promised the class a turn at the wheel.",
    ],
  },
];

export const PRODUCTS = [
  {
    slug: "rye-flour",
    name: "Tide mill rye flour, 1 kg",
    price: "£4.20",
    features: ["Stone-ground", "Milled this month"],
  },
  {
    slug: "tide-table",
    name: "Tide table for the year",
    price: "£3.00",
    features: ["Pocket size", "Waterproof paper"],
  },
  { slug: "tern-hat", name: "Tern-proof hat", price: "£18.00", features: ["Waxed cotton", "Wide brim"] },
];
