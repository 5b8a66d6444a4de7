-- Types into a real Neovim that has only the manual's configuration.
-- From the repository's root, with `driftpress` on PATH: nvim --clean -l tests/neovim/test.lua

local scratch = vim.fn.tempname()
local project, init = scratch .. "/project", scratch .. "/init.lua"
local essay = project .. "/reports/essays/new.md"
local saved = { "+++", 'title = "New"', "+++", "" }

vim.fn.mkdir(scratch, "p")
local made = vim.system({ "driftpress", "init", project }):wait()
assert(made.code == 0, made.stderr)
vim.fn.writefile(saved, essay)
local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
vim.fn.writefile(vim.split(assert(manual:match("```lua\n(.-)```")), "\n"), init)

local editor = vim.fn.jobstart(
  { vim.v.progpath, "--embed", "--headless", "--clean", "-n", "-u", init, essay },
  { rpc = true, env = { XDG_STATE_HOME = scratch } }
)

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

-- Waits until a Lua expression has a value in the editor.
local function expect(what, expression, wanted)
  local found
  local function is_met()
    -- An editor that waits for a key would not answer.
    if vim.rpcrequest(editor, "nvim_get_mode").blocking then
      return false
    end
    found = vim.rpcrequest(editor, "nvim_exec_lua", "return " .. expression, {})
    return vim.deep_equal(found, wanted)
  end
  local deadline = os.time() + 60
  while not is_met() do
    assert(os.time() < deadline, ("%s: wanted %s, found %s"):format(what, vim.inspect(wanted), vim.inspect(found)))
    vim.wait(50)
  end
  io.write("ok: ", what, "\n")
end

local line = "vim.api.nvim_get_current_line()"
local marks = [[vim.tbl_map(function(it)
  return { it.code, vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1] }
end, vim.diagnostic.get(0))]]

expect("the server starts", "#vim.lsp.get_clients({ bufnr = 0 })", 1)

-- The sample's receipt gives 0.874 with the skill and 0.7405 without: a lift of 0.13.
-- The emoji takes four bytes, two units of UTF-16 and one character.
local key, start = "001/skill/api-docs/new/lift", "🙂 In Report 001, on Heron 3, api-docs has a lift of "
press("Go" .. start .. "[+0.31](fig:")
expect("completion offers the key first", "(vim.fn.complete_info().items[1] or {}).abbr", key)
press("<C-y>).<Esc>")
expect("the key is taken", line, start .. "[+0.31](fig:" .. key .. ").")
expect("the wrong figure is marked", marks, { { "figure-mismatch", "+0.31" } })

-- Neovim asks which action even if there is one, and without a screen nobody could answer.
vim.rpcrequest(editor, "nvim_exec_lua", "vim.ui.select = function(items, _, choose) choose(items[1], 1) end", {})
press("0f+gra")
expect("the action corrects it", line, start .. "[+0.13](fig:" .. key .. ").")
expect("the mark goes", marks, {})
expect("a hint follows the citation", "#vim.lsp.inlay_hint.get({ bufnr = 0 })", 1)

assert(vim.deep_equal(vim.fn.readfile(essay), saved), "the text was saved")
vim.fn.jobstop(editor)
