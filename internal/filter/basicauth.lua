-- Checks a request's password against the hashes in its route's context, as nginx's auth_basic does.

-- MD5-crypt hashes the password two thousand times, and blocks the worker meanwhile.
local MAX_PASSWORD = 128
local band, bor, bxor, bnot, rol, tobit = bit.band, bit.bor, bit.bxor, bit.bnot, bit.rol, bit.tobit

--- Pads a message for MD5 or SHA-1, but for its length, and returns its words.
---@param message string
---@param order fun(word: integer): integer turns a little-endian word into the hash's own
---@return integer[]
local function words_of(message, order)
  local padded, words = message .. "\128" .. ("\0"):rep((55 - #message) % 64), {}
  for at = 1, #padded, 4 do
    local a, b, c, d = padded:byte(at, at + 3)
    words[#words + 1] = order(a + b * 0x100 + c * 0x10000 + d * 0x1000000)
  end
  return words
end

---@param state integer[]
---@param order fun(word: integer): integer
---@return string
local function bytes_of(state, order)
  local bytes = ""
  for _, word in ipairs(state) do
    word = order(word)
    bytes = bytes .. string.char(band(word, 255), band(bit.rshift(word, 8), 255), band(bit.rshift(word, 16), 255), bit.rshift(word, 24))
  end
  return bytes
end

local MD5_SHIFTS, MD5_SINES = { 7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21 }, {}
for i = 0, 63 do
  MD5_SINES[i] = tobit(math.floor(math.abs(math.sin(i + 1)) * 2 ^ 32))
end

--- RFC 1321.
---@param message string
---@return string
local function md5(message)
  local words, state = words_of(message, tobit), { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 }
  words[#words + 1] = #message * 8
  words[#words + 1] = 0
  for block = 1, #words, 16 do
    local a, b, c, d = unpack(state)
    for i = 0, 63 do
      local round, mixed, pick = bit.rshift(i, 4)
      if round == 0 then
        mixed, pick = bor(band(b, c), band(bnot(b), d)), i
      elseif round == 1 then
        mixed, pick = bor(band(d, b), band(bnot(d), c)), 5 * i + 1
      elseif round == 2 then
        mixed, pick = bxor(b, c, d), 3 * i + 5
      else
        mixed, pick = bxor(c, bor(b, bnot(d))), 7 * i
      end
      local sum = a + mixed + MD5_SINES[i] + words[block + pick % 16]
      a, b, c, d = d, tobit(b + rol(sum, MD5_SHIFTS[round * 4 + i % 4 + 1])), b, c
    end
    state = { tobit(state[1] + a), tobit(state[2] + b), tobit(state[3] + c), tobit(state[4] + d) }
  end
  return bytes_of(state, tobit)
end

--- RFC 3174.
---@param message string
---@return string
local function sha1(message)
  local words, state = words_of(message, bit.bswap), { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0 }
  words[#words + 1] = 0
  words[#words + 1] = #message * 8
  for block = 1, #words, 16 do
    local w, a, b, c, d, e = {}, unpack(state)
    for i = 0, 79 do
      w[i] = i < 16 and words[block + i] or rol(bxor(w[i - 3], w[i - 8], w[i - 14], w[i - 16]), 1)
      local mixed
      if i < 20 then
        mixed = bor(band(b, c), band(bnot(b), d)) + 0x5a827999
      elseif i < 40 then
        mixed = bxor(b, c, d) + 0x6ed9eba1
      elseif i < 60 then
        mixed = bor(band(b, c), band(b, d), band(c, d)) + 0x8f1bbcdc
      else
        mixed = bxor(b, c, d) + 0xca62c1d6
      end
      a, b, c, d, e = tobit(rol(a, 5) + mixed + e + w[i]), a, rol(b, 30), c, d
    end
    state = { tobit(state[1] + a), tobit(state[2] + b), tobit(state[3] + c), tobit(state[4] + d), tobit(state[5] + e) }
  end
  return bytes_of(state, bit.bswap)
end

---@param password string
---@param magic string
---@param salt string
---@return string
local function md5_crypt(password, magic, salt)
  local start = password .. magic .. salt .. md5(password .. salt .. password):rep(MAX_PASSWORD / 16):sub(1, #password)
  local length = #password
  while length > 0 do
    start = start .. (length % 2 == 1 and "\0" or password:sub(1, 1))
    length = bit.rshift(length, 1)
  end
  local digest = md5(start)
  for i = 0, 999 do
    local middle = (i % 3 > 0 and salt or "") .. (i % 7 > 0 and password or "")
    digest = md5(i % 2 == 1 and password .. middle .. digest or digest .. middle .. password)
  end
  return digest
end

---@param text string
---@return string
local function from_hex(text)
  return (text:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

---@param text string
---@return string
local function from_base64(text)
  local digits, bytes, held, count = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", {}, 0, 0
  for digit in text:gmatch("[^=]") do
    held, count = bor(bit.lshift(held, 6), digits:find(digit, 1, true) - 1), count + 6
    if count >= 8 then
      count = count - 8
      bytes[#bytes + 1] = string.char(band(bit.rshift(held, count), 255))
    end
  end
  return table.concat(bytes)
end

-- The password that last passed for each hash, so that only a wrong one is slow.
local passed = {}

---@param handle table Envoy's stream handle
---@return boolean
local function has_password(handle)
  local encoded = (handle:headers():get("authorization") or ""):match("^[Bb][Aa][Ss][Ii][Cc] +([A-Za-z0-9+/]+=*)$")
  local name, password = from_base64(encoded or ""):match("^([^:]*):(.*)$")
  local user = name and #password <= MAX_PASSWORD and not name:find("%z") and handle:filterContext():get("user:" .. name)
  if not user then
    return false
  end
  local hash, magic, salt = table.concat(user, " "), user[1], from_hex(user[2])
  if passed[hash] ~= password then
    local digest = magic == "" and sha1(password .. salt) or md5_crypt(password, magic, salt)
    if digest ~= from_hex(user[3]) then
      return false
    end
    passed[hash] = password
  end
  return true
end

---@param handle table
---@return table? refusal the headers to answer with
local function check(handle)
  local context, metadata = handle:filterContext(), handle:streamInfo():dynamicMetadata()
  local by_address = (metadata:get("envoy.filters.http.rbac") or {}).shadow_engine_result == "allowed"
  local by_password = not by_address and has_password(handle)
  if context:get("either") then
    metadata:set("xdskit.auth", "passed", by_password)
    metadata:set("xdskit.auth", "challenge", context:get("challenge"))
  elseif not by_address and not by_password then
    return { [":status"] = "401", ["www-authenticate"] = context:get("challenge") }
  end
  if by_password or not context:get("either") then
    handle:headers():remove("authorization")
  end
end

-- Envoy lets a request through if its script fails.
---@param handle table
function envoy_on_request(handle)
  local ran, refusal = pcall(check, handle)
  if not ran or refusal then
    handle:respond(ran and refusal or { [":status"] = "500" }, "")
  end
end
