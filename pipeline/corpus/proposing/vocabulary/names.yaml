# Words that say what kind of body a funder is. Without them, its name is its short name.
kinds: [
  foundation, fund, funds, trust, trusts, charitable, charity, bequest, family, philanthropies, philanthropy, endowment, institute,
  council, initiative, society, memorial, fondation, fundacion, fundacao, fondazione, stiftung, stiftelse, stichting,
  fonds, fonden, fondo, the, of, for, and, de, la,
]
# A roster may give these after a name, and a page may leave them out.
legal_forms: [inc, ltd, llc, gmbh, ggmbh, plc, limited, incorporated]
# After a funder's name, these make it the name of something else.
other_bodies: [
  hospital, school, academy, university, college, bank, company, corporation, group, holdings, repair, repairs,
  contractors, construction, engineering, services, systems, insurance, partners, club, hotel, street, road, management,
]
# In the sentence that names a funder, these make it a partner.
jointly: [
  joint, jointly, together, partner, partners, partnership, partnering, co, cofunded, collaboration, pooled, both,
  alongside, match, matched, matching, merge, merger, joins, joined,
]
# In the sentence that names a funder, these show that it is named as one.
giving: [
  grant, grants, grantee, grantees, award, awards, awarded, funded, funding, funds, funder, funders, gift, gave, gives,
  donated, donation, pledged, committed, supported, support, backed, fellowship, fellowships, programme, program,
  announced, announces, applications, paid,
]
