"use strict";

/** What a folder holds, from the server. Of very many entries it has the first of each order. */
const StructureSource = { load: (folder) => Api.get("structure", { folder }) };
