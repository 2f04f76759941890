<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>hwamei</name>
    <message>
      <source>A voice needs at least one recording.</source>
      <translation>声音至少需要一段录音。</translation>
    </message>
    <message>
      <source>speak() cannot read an async iterable. Put its pieces on a queue.Queue, and pass iter(queue.get, None) to speak() in another thread.</source>
      <translation>speak() 无法读取异步可迭代对象。请把各段文字放入 queue.Queue，再在另一个线程中把 iter(queue.get, None) 传给 speak()。</translation>
    </message>
    <message>
      <source>The microphone was lost. Reconnect it or choose another, then record again.</source>
      <translation>麦克风已断开。请重新连接或选择其他麦克风，然后再录一次。</translation>
    </message>
    <message>
      <source>The microphone gives only silence. Unmute it, allow Hwamei to use it in the system's privacy settings, or choose another.</source>
      <translation>麦克风完全没有声音。请取消静音、在系统的隐私设置中允许画眉使用它，或选择其他麦克风。</translation>
    </message>
    <message>
      <source>Recording</source>
      <translation>正在录音</translation>
    </message>
    <message>
      <source>The microphone was lost after {seconds} s. That much is kept.</source>
      <translation>麦克风在 {seconds} 秒后断开，已录的部分已保留。</translation>
    </message>
    <message>
      <source>The speaker was lost. Reconnect it or choose another, then play again.</source>
      <translation>扬声器已断开。请重新连接或选择其他扬声器，然后再播放。</translation>
    </message>
    <message>
      <source>No virtual cable was found. Install {name} from {address}, then try again.</source>
      <translation>没有找到虚拟声卡。请从 {address} 安装 {name}，然后重试。</translation>
    </message>
    <message>
      <source>The Hwamei microphone needs PulseAudio, or PipeWire with pipewire-pulse. Start one of them.</source>
      <translation>画眉麦克风需要 PulseAudio，或带 pipewire-pulse 的 PipeWire。请启动其中之一。</translation>
    </message>
    <message>
      <source>The sound server refused the change. Restart it and try again.</source>
      <translation>声音服务拒绝了这项更改。请重启它后再试。</translation>
    </message>
    <message>
      <source>The PortAudio library does not load. Install Hwamei again.</source>
      <translation>PortAudio 库无法加载。请重新安装画眉。</translation>
    </message>
    <message>
      <source>Recording and playing need the PortAudio library. To install it, run: {command}</source>
      <translation>录音和播放需要 PortAudio 库。请运行以下命令安装：{command}</translation>
    </message>
    <message>
      <source>The sound system did not start: {reason}. Restart it and try again.</source>
      <translation>声音系统未能启动：{reason}。请重启声音系统后再试。</translation>
    </message>
    <message>
      <source>The sound device {name} is not connected. Plug it in or choose another.</source>
      <translation>声音设备 {name} 未连接。请插上它，或选择其他设备。</translation>
    </message>
    <message>
      <source>No microphone was found. Connect one and try again, or use a recorded file.</source>
      <translation>没有找到麦克风。请连接后再试，或改用录音文件。</translation>
    </message>
    <message>
      <source>No speaker was found. Connect one and try again, or save the speech to a file.</source>
      <translation>没有找到扬声器。请连接后再试，或把语音保存为文件。</translation>
    </message>
    <message>
      <source>The microphone cannot be opened. Check that it is connected, allowed and not in use.</source>
      <translation>无法打开麦克风。请确认它已连接、已获授权且未被占用。</translation>
    </message>
    <message>
      <source>The speaker cannot be opened. Check that it is connected and not in use, or choose another.</source>
      <translation>无法打开扬声器。请确认它已连接且未被占用，或选择其他扬声器。</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}.</source>
      <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message>
      <source>The cover is damaged, too large or not a picture. Use a JPEG, PNG, WebP, GIF or BMP of up to {limit} MB.</source>
      <translation>封面已损坏、太大或不是图片。请使用不超过 {limit} MB 的 JPEG、PNG、WebP、GIF 或 BMP 图片。</translation>
    </message>
    <message>
      <source>At most {minutes} minutes of {name} can be used at once. Choose a shorter part.</source>
      <translation>{name} 一次最多只能使用 {minutes} 分钟。请选择较短的片段。</translation>
    </message>
    <message>
      <source>{name} has no sound that can be read. Choose a recording of speech.</source>
      <translation>{name} 里没有可读取的声音。请选择一段人声录音。</translation>
    </message>
    <message>
      <source>{path} is not a file. Choose an audio or video file.</source>
      <translation>{path} 不是文件。请选择音频或视频文件。</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}. Check the name and that you may open the file.</source>
      <translation>无法读取 {path}：{reason}。请检查文件名和访问权限。</translation>
    </message>
    <message>
      <source>{name} is damaged or is not audio. Use WAV, FLAC, MP3, Ogg, Opus, M4A, WebM, AMR or a video.</source>
      <translation>{name} 已损坏或不是音频。请使用 WAV、FLAC、MP3、Ogg、Opus、M4A、WebM、AMR 或视频文件。</translation>
    </message>
    <message>
      <source>Cannot write the format {format}. Use one of: {known}.</source>
      <translation>无法写入 {format} 格式。可用的格式：{known}。</translation>
    </message>
    <message>
      <source>No speech was found. Record again, close to the microphone.</source>
      <translation>没有找到人声。请靠近麦克风重新录制。</translation>
    </message>
    <message>
      <source>The recording was too loud and its peaks are cut off. They were repaired as far as possible; for a cleaner voice, lower the microphone's level or move back, and record again.</source>
      <translation>录音音量过大，波峰被削平，已尽量修复。想让声音更干净，请调低麦克风音量或离远一些再录。</translation>
    </message>
    <message>
      <source>The recording has much background noise. It was turned down; for a closer likeness, record in a quieter place, nearer to the microphone.</source>
      <translation>录音的背景噪声较大，已做降噪。想更像本人，请在更安静的地方靠近麦克风录制。</translation>
    </message>
    <message>
      <source>There seems to be music under the speech, and it cannot be removed. For a closer likeness, choose a part without it.</source>
      <translation>录音里似乎有背景音乐，无法去除。选一段没有音乐的部分，声音会更像。</translation>
    </message>
    <message>
      <source>The recording seems to have more than one speaker, and the voice would be a mix of them. If so, choose a part in which only one person speaks.</source>
      <translation>录音里似乎不止一个人说话，克隆出的声音会混在一起。如果确实如此，请选一段只有一个人说话的部分。</translation>
    </message>
    <message>
      <source>The recording has only {seconds} s of speech. About 14 s gives a closer likeness.</source>
      <translation>录音里只有 {seconds} 秒人声。录满 14 秒左右会更像本人。</translation>
    </message>
    <message>
      <source>The recording lacks high frequencies, like a telephone call or a Bluetooth headset. A built-in or wired microphone gives a closer likeness.</source>
      <translation>录音缺少高频，像是电话或蓝牙耳机录的。用内置或有线麦克风会更像本人。</translation>
    </message>
    <message>
      <source>Choose a part of the recording that is between {shortest} and {longest} s long.</source>
      <translation>请在录音中选择 {shortest} 到 {longest} 秒长的一段。</translation>
    </message>
    <message>
      <source>The chosen part runs past the end of the recording. Choose an earlier one.</source>
      <translation>所选片段超出了录音的结尾。请选择靠前的片段。</translation>
    </message>
    <message>
      <source>Reading the recording</source>
      <translation>正在读取录音</translation>
    </message>
    <message>
      <source>The recording is longer than {hours} hours. Cut out a part with clear speech and use that.</source>
      <translation>录音超过了 {hours} 小时。请剪出人声清晰的一段再使用。</translation>
    </message>
    <message>
      <source>The recording is only {seconds} s long. A voice needs at least {shortest} s, and about 14 s is best.</source>
      <translation>录音只有 {seconds} 秒。创建声音至少需要 {shortest} 秒，14 秒左右最好。</translation>
    </message>
    <message>
      <source>The recording is silent. Check that the right microphone is on, or choose another file.</source>
      <translation>录音没有声音。请确认打开了正确的麦克风，或选择其他文件。</translation>
    </message>
    <message>
      <source>No speech was found in the recording, only noise. Speak close to the microphone, aloud.</source>
      <translation>录音里只有噪声，没有人声。请靠近麦克风，放开声音说话。</translation>
    </message>
    <message>
      <source>The recording has almost no speech. Speak for about 14 s.</source>
      <translation>录音里几乎没有人声。请说 14 秒左右。</translation>
    </message>
    <message>
      <source>another voice</source>
      <translation>别人的声音</translation>
    </message>
    <message>
      <source>music</source>
      <translation>音乐</translation>
    </message>
    <message>
      <source>noise</source>
      <translation>噪声</translation>
    </message>
    <message>
      <source>the recording</source>
      <translation>这段录音</translation>
    </message>
    <message>
      <source>A voice holds at most {minutes} minutes of speech, so the rest of {name} is left out.</source>
      <translation>一个声音最多保存 {minutes} 分钟语音，{name} 的其余部分已略去。</translation>
    </message>
    <message>
      <source>Choosing the clean speech</source>
      <translation>正在挑选清晰的语音</translation>
    </message>
    <message>
      <source>{seconds} s of {name} are left out for what sounds like {fault}.</source>
      <translation>{name} 中有 {seconds} 秒疑似含有{fault}，已略去。</translation>
    </message>
    <message>
      <source>No clean speech of this voice was found in the recording.</source>
      <translation>录音中没有找到这个声音的清晰语音。</translation>
    </message>
    <message>
      <source>Finding the speaker</source>
      <translation>正在辨认说话人</translation>
    </message>
    <message>
      <source>The recording sounds like another person, so it was not added to the voice. If it is the same person, record again in a quiet place, in their everyday voice, with the microphone of the first recording.</source>
      <translation>这段录音听起来是另一个人，因此没有加入这个声音。如果确实是同一个人，请在安静的地方，用平常的嗓音和录第一段时的麦克风重新录制。</translation>
    </message>
    <message>
      <source>The instant voice is made from the first file. 'hwamei voices refine' uses them all.</source>
      <translation>即时声音由第一个文件生成。运行 'hwamei voices refine' 可用上全部文件。</translation>
    </message>
    <message>
      <source>Read this aloud in your everyday voice. Recording starts in {count} s.</source>
      <translation>请用平常的声音朗读下面的文字。{count} 秒后开始录音。</translation>
    </message>
    <message>
      <source>Speak now, for {count:g} s.</source>
      <translation>请开始说话，持续 {count:g} 秒。</translation>
    </message>
    <message>
      <source>Hwamei is removed. Your voices, documents and settings stay in {path}.</source>
      <translation>画眉已卸载。你的声音、文档和设置仍保留在 {path}。</translation>
    </message>
    <message>
      <source>Hwamei was not installed.</source>
      <translation>画眉没有安装过。</translation>
    </message>
    <message>
      <source>Hwamei was not in the menu.</source>
      <translation>应用菜单里没有画眉。</translation>
    </message>
    <message>
      <source>The document has no earlier text {number}. It has {count}.</source>
      <translation>这份文档没有第 {number} 个历史版本，一共只有 {count} 个。</translation>
    </message>
    <message>
      <source>The document's voice is no longer there, so a built-in voice reads it.</source>
      <translation>这份文档的声音已不存在，改用内置声音朗读。</translation>
    </message>
    <message>
      <source>No model is installed. Run 'hwamei models install'.</source>
      <translation>尚未安装任何模型。请运行 hwamei models install。</translation>
    </message>
    <message>
      <source>“{written}” is not in the list. See 'hwamei pronunciations'.</source>
      <translation>发音表里没有“{written}”。请查看 hwamei pronunciations。</translation>
    </message>
    <message>
      <source>There is no file {path}. Check the name.</source>
      <translation>文件 {path} 不存在。请检查文件名。</translation>
    </message>
    <message>
      <source>The speed is {speed:g}×, as in the window. --speed 1 is normal.</source>
      <translation>语速为 {speed:g}×，与窗口中相同。--speed 1 是正常语速。</translation>
    </message>
    <message>
      <source>Audio would fill the terminal with noise. Pipe it to a program, or give -o a file name.</source>
      <translation>音频会让终端充满乱码。请用管道传给其他程序，或用 -o 指定文件名。</translation>
    </message>
    <message>
      <source>{flag} is for saving a file. Name the file with -o.</source>
      <translation>{flag} 用于保存文件。请用 -o 指定文件名。</translation>
    </message>
    <message>
      <source>--format is for -o -. A file's format is the end of its name, as in -o speech.mp3.</source>
      <translation>--format 只用于 -o -。文件的格式由扩展名决定，例如 -o speech.mp3。</translation>
    </message>
    <message>
      <source>{flag} is for subtitles. Add --subtitles srt.</source>
      <translation>{flag} 用于字幕。请加上 --subtitles srt。</translation>
    </message>
    <message>
      <source>--cover is for audio files. A video has its own picture.</source>
      <translation>--cover 用于音频文件。视频有自己的画面。</translation>
    </message>
    <message>
      <source>A video needs a picture. Name the video to take it from with --video.</source>
      <translation>视频需要画面。请用 --video 指定提供画面的视频。</translation>
    </message>
    <message>
      <source>A patch needs times. Give a subtitle file with -f, or a recording's transcript.</source>
      <translation>修补需要时间信息。请用 -f 指定字幕文件，或使用录音的文字稿。</translation>
    </message>
    <message>
      <source>--like is for a text. A recording is said like itself with --original-sound replace.</source>
      <translation>--like 用于文本。要照录音原样重说，请用 --original-sound replace。</translation>
    </message>
    <message>
      <source>The book's cover cannot be read, so it is left out. --cover gives another.</source>
      <translation>无法读取这本书的封面，已略去。可用 --cover 另选一张。</translation>
    </message>
    <message>
      <source>Cannot write to standard output: {reason}. Check that its disk has free space.</source>
      <translation>无法写入标准输出：{reason}。请检查磁盘是否还有空间。</translation>
    </message>
    <message>
      <source>No Hwamei window is running. Open one with: hwamei talk</source>
      <translation>没有正在运行的画眉窗口。要打开窗口，请运行：hwamei talk</translation>
    </message>
    <message>
      <source>On Wayland, speaking the clipboard needs wl-paste. Install the package wl-clipboard.</source>
      <translation>在 Wayland 上朗读剪贴板需要 wl-paste。请安装 wl-clipboard 软件包。</translation>
    </message>
    <message>
      <source>--encoding NAME chooses the encoding.</source>
      <translation>可用 --encoding NAME 选择编码。</translation>
    </message>
    <message>
      <source>--subtitle-language {language} speaks the other one.</source>
      <translation>用 --subtitle-language {language} 可朗读另一种语言。</translation>
    </message>
    <message>
      <source>Part of the input is damaged or is not {encoding}.</source>
      <translation>部分输入已损坏，或不是 {encoding} 编码。</translation>
    </message>
    <message>
      <source>The input is longer than {limit:,} characters. Send it in parts.</source>
      <translation>输入超过了 {limit:,} 个字符。请分段发送。</translation>
    </message>
    <message>
      <source>Cannot read the input: {reason}.</source>
      <translation>无法读取输入：{reason}。</translation>
    </message>
    <message>
      <source>The voice is in the bin for {days} days. 'hwamei voices restore {id}' brings it back.</source>
      <translation>这个声音会在回收站保留 {days} 天。运行 'hwamei voices restore {id}' 即可恢复。</translation>
    </message>
    <message>
      <source>Imported “{name}”.</source>
      <translation>已导入“{name}”。</translation>
    </message>
    <message>
      <source>“{name}” is refined.</source>
      <translation>“{name}”已精修完成。</translation>
    </message>
    <message>
      <source>To go back to the earlier refinement: hwamei voices set {id} --use earlier</source>
      <translation>要换回上一次精修的结果，请运行：hwamei voices set {id} --use earlier</translation>
    </message>
    <message>
      <source>“{name}” has no recording.</source>
      <translation>“{name}”没有录音。</translation>
    </message>
    <message>
      <source>--forever goes with --remove. Say which recordings to erase.</source>
      <translation>--forever 需要和 --remove 一起使用。请指明要彻底删除哪些录音。</translation>
    </message>
    <message>
      <source>Say what to change. See 'hwamei voices set --help'.</source>
      <translation>请指明要修改什么。参见 hwamei voices set --help。</translation>
    </message>
    <message>
      <source>No word of the description is known. Try “male, young adult, low pitch” or “温柔的女声”.</source>
      <translation>描述里没有识别到关键词。可以试试“温柔的女声”或“male, young adult, low pitch”。</translation>
    </message>
    <message>
      <source>Understood: {words}</source>
      <translation>已识别：{words}</translation>
    </message>
    <message>
      <source>Those recordings are in the bin already. Add --forever to erase them.</source>
      <translation>这些录音已在回收站中。加上 --forever 可彻底删除。</translation>
    </message>
    <message>
      <source>The instant voice is made from recording 1, so that one cannot be removed.</source>
      <translation>即时声音由第 1 段录音生成，因此不能移除这一段。</translation>
    </message>
    <message>
      <source>“{name}” has no recording {number}.</source>
      <translation>“{name}”没有第 {number} 段录音。</translation>
    </message>
    <message>
      <source>“{name}” has not been refined. Refine it first.</source>
      <translation>“{name}”还没有精修过。请先精修。</translation>
    </message>
    <message>
      <source>“{name}” has no earlier refinement. '--use instant' gives the instant voice.</source>
      <translation>“{name}”没有更早的精修结果。用 '--use instant' 可换回即时声音。</translation>
    </message>
    <message>
      <source>“{name}” is built in. Choose a voice of your own.</source>
      <translation>“{name}”是内置声音。请选择你自己的声音。</translation>
    </message>
    <message>
      <source>No chapters were found in this text. --chapter-pattern says what their titles look like.</source>
      <translation>这段文字里没有找到章节。可以用 --chapter-pattern 给出一个章节标题作为示例。</translation>
    </message>
    <message>
      <source>There is no chapter {number}. The last is chapter {count}.</source>
      <translation>没有第 {number} 章，全书共 {count} 章。</translation>
    </message>
    <message>
      <source>The text is longer than {limit} characters. Split it into smaller files.</source>
      <translation>文本超过了 {limit} 个字符。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>“{name}” was changed or deleted elsewhere meanwhile, so the text here is kept as a new document.</source>
      <translation>“{name}”已在别处被修改或删除，这里的文本已另存为新文档。</translation>
    </message>
    <message>
      <source>{name}: {problem}</source>
      <translation>{name}：{problem}</translation>
    </message>
    <message>
      <source>Its text unpacks to more than {limit} MB. Split it into smaller files.</source>
      <translation>其中的文本解压后超过 {limit} MB。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>It lacks its part “{part}”. Get a new copy.</source>
      <translation>缺少“{part}”部分。请重新获取文件。</translation>
    </message>
    <message>
      <source>It holds too many files. Split it into smaller ones.</source>
      <translation>其中包含的文件太多。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>No line looks like the chapter title “{example}”. Copy one from the text, with * for words that vary.</source>
      <translation>没有与章节标题“{example}”相似的行。请从正文中复制一个标题，会变化的文字用 * 代替。</translation>
    </message>
    <message>
      <source>It has more than {limit} chapters. Split it into smaller files.</source>
      <translation>章节超过 {limit} 个。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>Speakers' names and descriptions of sounds that were left out: {count}, such as {examples}</source>
      <translation>已略去说话人姓名和音效描述 {count} 处，例如 {examples}</translation>
    </message>
    <message>
      <source>The subtitles are in Chinese and English. The Chinese was taken.</source>
      <translation>这是中英双语字幕，已选用中文。</translation>
    </message>
    <message>
      <source>The subtitles are in Chinese and English. The English was taken.</source>
      <translation>这是中英双语字幕，已选用英文。</translation>
    </message>
    <message>
      <source>It is damaged or is not a Word document. Save it again as .docx.</source>
      <translation>文件已损坏，或不是 Word 文档。请重新保存为 .docx。</translation>
    </message>
    <message>
      <source>It is locked with a password, or is in Word's old format. Save it as .docx, with no password.</source>
      <translation>文件设有密码，或是 Word 的旧格式。请另存为不带密码的 .docx。</translation>
    </message>
    <message>
      <source>Part of it is embedded in another format. Open it in Word and save it again.</source>
      <translation>部分内容以其他格式嵌入。请用 Word 打开后重新保存。</translation>
    </message>
    <message>
      <source>It is damaged or is not an EPUB book. Get a new copy.</source>
      <translation>文件已损坏，或不是 EPUB 电子书。请重新获取文件。</translation>
    </message>
    <message>
      <source>Pages outside the book's reading order that were left out: {count}.</source>
      <translation>已略去 {count} 个不在本书阅读顺序中的页面。</translation>
    </message>
    <message>
      <source>The book is copy-protected (DRM). Use a copy without protection.</source>
      <translation>这本书有版权保护（DRM）。请使用没有保护的版本。</translation>
    </message>
    <message>
      <source>It is damaged or is not an FB2 book. Get a new copy.</source>
      <translation>文件已损坏，或不是 FB2 电子书。请重新获取一份。</translation>
    </message>
    <message>
      <source>Reading it failed, so it is probably damaged. Get a new copy.</source>
      <translation>读取失败，文件可能已损坏。请重新获取文件。</translation>
    </message>
    <message>
      <source>Reading it takes more than {limit} MB of memory. Split it, or save it as plain text.</source>
      <translation>读取它需要超过 {limit} MB 内存。请拆分，或另存为纯文本。</translation>
    </message>
    <message>
      <source>Reading it takes more than {limit} seconds. Split it, or save it as plain text.</source>
      <translation>读取它需要超过 {limit} 秒。请拆分，或另存为纯文本。</translation>
    </message>
    <message>
      <source>It has more than {limit} lines. Split it, or save it as .txt.</source>
      <translation>超过 {limit} 行。请拆分，或另存为 .txt。</translation>
    </message>
    <message>
      <source>It holds no text, perhaps only pictures. Use a copy with text.</source>
      <translation>其中没有文字，可能只有图片。请使用带文字的版本。</translation>
    </message>
    <message>
      <source>It holds more than {limit} tags. Split it into smaller files.</source>
      <translation>标签超过 {limit} 个。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>Its parts are nested more than {limit} deep. Save it as plain text.</source>
      <translation>内容嵌套超过 {limit} 层。请另存为纯文本。</translation>
    </message>
    <message>
      <source>It is locked with a password. Save a copy without one.</source>
      <translation>文件设有密码。请另存一份不带密码的。</translation>
    </message>
    <message>
      <source>It is damaged or is not a PDF. Get a new copy.</source>
      <translation>文件已损坏，或不是 PDF。请重新获取文件。</translation>
    </message>
    <message>
      <source>It has more than {limit} pages. Split it into smaller files.</source>
      <translation>超过 {limit} 页。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>The line numbers and the text inside figures were left out.</source>
      <translation>已略去行号和插图中的文字。</translation>
    </message>
    <message>
      <source>The text inside figures was left out.</source>
      <translation>已略去插图中的文字。</translation>
    </message>
    <message>
      <source>The line numbers were left out.</source>
      <translation>已略去行号。</translation>
    </message>
    <message>
      <source>Its fonts do not say which characters they show. Run text recognition (OCR) on it first.</source>
      <translation>其字体没有标明所显示的字符。请先进行文字识别（OCR）。</translation>
    </message>
    <message>
      <source>It has no text, so it is probably a scan. Run text recognition (OCR) on it first.</source>
      <translation>其中没有文字，可能是扫描件。请先进行文字识别（OCR）。</translation>
    </message>
    <message>
      <source>Pages whose text is missing or unreadable, as in a scan: {count} ({pages}).</source>
      <translation>有 {count} 页的文字缺失或无法读取，可能是扫描页（{pages}）。</translation>
    </message>
    <message>
      <source>The file holds subtitles, so it was read as subtitles.</source>
      <translation>文件内容是字幕，已按字幕读取。</translation>
    </message>
    <message>
      <source>Footnotes and endnotes that were left out: {count}.</source>
      <translation>已略去脚注和尾注 {count} 条。</translation>
    </message>
    <message>
      <source>The table of contents or the index was left out.</source>
      <translation>已略去目录或索引。</translation>
    </message>
    <message>
      <source>Struck-out passages that were left out: {count}.</source>
      <translation>已略去 {count} 处带删除线的文字。</translation>
    </message>
    <message>
      <source>Symbols and equations that cannot be read as text: {count}.</source>
      <translation>有 {count} 个符号或公式无法作为文字读取。</translation>
    </message>
    <message>
      <source>This is not a text file. Give it its true suffix, or save it as one of: {suffixes}.</source>
      <translation>这不是文本文件。请改用正确的扩展名，或另存为以下格式之一：{suffixes}。</translation>
    </message>
    <message>
      <source>No subtitles with words were found. Each needs its times, then its text.</source>
      <translation>没有找到带文字的字幕。每条字幕应先写时间，再写文字。</translation>
    </message>
    <message>
      <source>Subtitles whose times are unreadable or run backwards: {count}, the first number {number}. They were fitted between their neighbours.</source>
      <translation>有 {count} 条字幕的时间无法识别或前后颠倒，最先出现在第 {number} 条。已把它们安排在前后字幕之间。</translation>
    </message>
    <message>
      <source>It has more than {cues} subtitles or {lines} lines. Split it into smaller files.</source>
      <translation>字幕超过 {cues} 条或 {lines} 行。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>An example of a chapter title is one line of up to {limit} characters, with at most {stars} stars.</source>
      <translation>章节标题的示例应为一行，不超过 {limit} 个字符，最多含 {stars} 个星号。</translation>
    </message>
    <message>
      <source>It is damaged or is not a saved web page. Save the page again.</source>
      <translation>文件已损坏，或不是保存的网页。请重新保存该网页。</translation>
    </message>
    <message>
      <source>The page holds no text; perhaps a script shows it. Copy the text from a browser.</source>
      <translation>网页中没有文字，内容可能由脚本生成。请从浏览器中复制文字。</translation>
    </message>
    <message>
      <source>Only the page's article was taken, without {count} characters around it.</source>
      <translation>只取了网页的正文，略去了周围的 {count} 个字符。</translation>
    </message>
    <message>
      <source>The last draft is damaged or from a newer Hwamei. It is kept as {path}.</source>
      <translation>上次的草稿已损坏，或来自更新版本的画眉。它已保留为 {path}。</translation>
    </message>
    <message>
      <source>Several documents are named “{name}”. Choose one by its id: {ids}.</source>
      <translation>有多份文档名为“{name}”。请用 ID 选择：{ids}。</translation>
    </message>
    <message>
      <source>A title needs from 1 to {limit} characters.</source>
      <translation>标题应为 1 到 {limit} 个字符。</translation>
    </message>
    <message>
      <source>The document in {path} is damaged or from a newer Hwamei, and is left as it is.</source>
      <translation>{path} 中的文档已损坏，或来自更新版本的画眉，已保持原样。</translation>
    </message>
    <message>
      <source>There is no document “{name}”. Choose one from the list of documents.</source>
      <translation>没有名为“{name}”的文档。请从文档列表中选择。</translation>
    </message>
    <message>
      <source>The performance in {path} is damaged or from a newer Hwamei, and is left as it is.</source>
      <translation>{path} 中的表演已损坏或来自更新版本的画眉，已保持原样。</translation>
    </message>
    <message>
      <source>The recording {path} has been moved or changed. Open it from its new place, and this document finds it again.</source>
      <translation>录音 {path} 已被移动或改动。从新位置打开它，本文档就能重新找到它。</translation>
    </message>
    <message>
      <source>{path} is not the recording that this document was made from, or it has been changed since.</source>
      <translation>{path} 不是生成本文档的那份录音，或者它后来被改动过。</translation>
    </message>
    <message>
      <source>Fast and clear. A clone has the person's timbre and pitch, and a British or American accent.</source>
      <translation>又快又清晰。克隆出的声音有本人的音色和音高，英语口音只分英式和美式。</translation>
    </message>
    <message>
      <source>The transcript does not match the recording and was not used. Correct it for a closer likeness.</source>
      <translation>文稿与录音不符，没有使用。改正后会更像本人。</translation>
    </message>
    <message>
      <source>Part of the transcript does not match the recording. Correct it for a closer likeness.</source>
      <translation>文稿有一部分与录音不符。改正后会更像本人。</translation>
    </message>
    <message>
      <source>No voice with a pitch was found in the recording. Speak aloud, not in a whisper.</source>
      <translation>录音里没有清晰的嗓音。请正常发声，不要用气声。</translation>
    </message>
    <message>
      <source>The recording is too short to hold all of the text. Record the whole of it.</source>
      <translation>录音太短，容纳不下全部文字。请把整段都录下来。</translation>
    </message>
    <message>
      <source>A sentence is too long to be performed. Split it in two.</source>
      <translation>有一句话太长，无法表演。请把它分成两句。</translation>
    </message>
    <message>
      <source>Tuning Kokoro for this computer</source>
      <translation>正在为这台电脑调优 Kokoro</translation>
    </message>
    <message>
      <source>Part of Kokoro cannot be tuned for this computer, so it will speak more slowly.</source>
      <translation>Kokoro 有一部分无法为这台电脑调优，生成语音会慢一些。</translation>
    </message>
    <message>
      <source>{seconds} s are left out for uncertain words, or a duller sound than the first recording.</source>
      <translation>有 {seconds} 秒因文字不确定，或声音比第一段录音沉闷而已略去。</translation>
    </message>
    <message>
      <source>Refining the voice</source>
      <translation>正在精修声音</translation>
    </message>
    <message>
      <source>It was made by a newer version of Hwamei.</source>
      <translation>它由更新版本的画眉生成。</translation>
    </message>
    <message>
      <source>It does not hold the numbers that Kokoro needs.</source>
      <translation>其中没有 Kokoro 所需的数据。</translation>
    </message>
    <message>
      <source>Some of its numbers are out of range.</source>
      <translation>其中有些数值超出范围。</translation>
    </message>
    <message>
      <source>Kokoro says at most {limit} phonemes at once. Shorten the sentence.</source>
      <translation>Kokoro 一次最多能说 {limit} 个音素。请缩短句子。</translation>
    </message>
    <message>
      <source>Kokoro has no sound “{symbol}”. Give the word another reading.</source>
      <translation>Kokoro 发不出“{symbol}”这个音。请给这个词换一个读音。</translation>
    </message>
    <message>
      <source>Kokoro has no built-in voice {name}. Choose another.</source>
      <translation>Kokoro 没有内置声音 {name}。请选择其他声音。</translation>
    </message>
    <message>
      <source>This voice blends no built-in voice. Give at least one a weight above zero.</source>
      <translation>这个声音没有混合任何内置声音。请至少给一个声音设置大于零的比例。</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Vocoder</source>
      <translation>音质</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>步数</translation>
    </message>
    <message>
      <source>The closest likeness, with accent and manner, but slower. Its licence is unsettled.</source>
      <translation>最像本人，连口音和说话方式也能还原，但速度较慢。许可证尚不明确。</translation>
    </message>
    <message>
      <source>The recording has few pauses, so LuxTTS may lose words. Pause between sentences.</source>
      <translation>录音里的停顿很少，LuxTTS 可能会漏字。请在句子之间稍作停顿。</translation>
    </message>
    <message>
      <source>{engine} speaks only in a recorded voice. Choose one.</source>
      <translation>{engine} 只能用录制的声音说话。请选择一个。</translation>
    </message>
    <message>
      <source>it made no sound</source>
      <translation>没有发出声音</translation>
    </message>
    <message>
      <source>{engine} found no passage of Chinese or English in the recording to learn from. Check its transcript.</source>
      <translation>{engine} 在录音里找不到可供学习的中文或英文片段。请检查录音文稿。</translation>
    </message>
    <message>
      <source>its text encoder left the sentence no time</source>
      <translation>文本编码器没有给这句话分配时长</translation>
    </message>
    <message>
      <source>it made noise in place of speech</source>
      <translation>生成的是噪声而不是语音</translation>
    </message>
    <message>
      <source>The vocoder failed, so the rougher Griffin-Lim is used. {reason}</source>
      <translation>声码器出错，已改用音质较粗糙的 Griffin-Lim。{reason}</translation>
    </message>
    <message>
      <source>What it made is not sound. Verify the model (hwamei models verify).</source>
      <translation>它生成的不是有效的声音。请校验模型（hwamei models verify）。</translation>
    </message>
    <message>
      <source>A fast clone with the person's accent and manner. English only.</source>
      <translation>速度快，能还原本人的口音和说话方式。仅支持英语。</translation>
    </message>
    <message>
      <source>Temperature (more is livelier and less steady)</source>
      <translation>温度（越高越生动，也越不稳定）</translation>
    </message>
    <message>
      <source>Pocket TTS has no voices of its own. Choose a recorded voice.</source>
      <translation>Pocket TTS 没有内置声音。请选择录制的声音。</translation>
    </message>
    <message>
      <source>Pocket TTS found no end to “{text}” and was stopped. Try another seed.</source>
      <translation>Pocket TTS 读“{text}”时一直没有结束，已被停止。请换一个随机种子。</translation>
    </message>
    <message>
      <source>There is no engine “{name}”. Choose one of: {known}.</source>
      <translation>没有名为“{name}”的引擎。可选的引擎：{known}。</translation>
    </message>
    <message>
      <source>{engine} has no options, so leave out “{name}”.</source>
      <translation>{engine} 没有任何选项，请去掉“{name}”。</translation>
    </message>
    <message>
      <source>{engine} has no option “{name}”. It has: {known}.</source>
      <translation>{engine} 没有“{name}”这个选项。它的选项有：{known}。</translation>
    </message>
    <message>
      <source>{engine} cannot speak “{language}”. It speaks: {known}.</source>
      <translation>{engine} 不会说“{language}”。它会说：{known}。</translation>
    </message>
    <message>
      <source>{engine} tells the language ({known}) from the text, so leave that option out.</source>
      <translation>{engine} 会根据文本判断语言（{known}），请去掉这个选项。</translation>
    </message>
    <message>
      <source>{name} must be one of: {choices}.</source>
      <translation>{name} 必须是以下之一：{choices}。</translation>
    </message>
    <message>
      <source>{name} must be text of at most {limit} characters.</source>
      <translation>{name} 必须是不超过 {limit} 个字符的文字。</translation>
    </message>
    <message>
      <source>{name} must be a whole number from {lowest} to {highest}.</source>
      <translation>{name} 必须是 {lowest} 到 {highest} 之间的整数。</translation>
    </message>
    <message>
      <source>{name} must be from {lowest} to {highest}.</source>
      <translation>{name} 必须在 {lowest} 到 {highest} 之间。</translation>
    </message>
    <message>
      <source>Voice, manner or dialect, in words</source>
      <translation>用文字描述声音、语气或方言</translation>
    </message>
    <message>
      <source>Seconds to wait for a silent server</source>
      <translation>服务器无响应时等待的秒数</translation>
    </message>
    <message>
      <source>Top k (0 is off)</source>
      <translation>Top k（0 为关闭）</translation>
    </message>
    <message>
      <source>Top p</source>
      <translation>Top p</translation>
    </message>
    <message>
      <source>Repetition penalty</source>
      <translation>重复惩罚</translation>
    </message>
    <message>
      <source>Speaks through a server of yours, such as Qwen3-TTS's. The text and the recording are sent to it.</source>
      <translation>通过你自己的服务器（如 Qwen3-TTS）合成语音。文字和录音会发送给它。</translation>
    </message>
    <message>
      <source>Language of the text</source>
      <translation>文本的语言</translation>
    </message>
    <message>
      <source>Hwamei's makers have never run it against Qwen3-TTS's real weights, or against OpenAI.</source>
      <translation>画眉的开发者从未用 Qwen3-TTS 的真实权重或 OpenAI 运行过它。</translation>
    </message>
    <message>
      <source>it has no model “{name}”, only: {known}</source>
      <translation>它没有模型“{name}”，只有：{known}</translation>
    </message>
    <message>
      <source>it did not take the recording: {reason}</source>
      <translation>它没有接受录音：{reason}</translation>
    </message>
    <message>
      <source>it answered with text in place of sound: {said}</source>
      <translation>它返回的是文字而不是声音：{said}</translation>
    </message>
    <message>
      <source>The speech server cannot say “{words}”, so that is left out.</source>
      <translation>语音服务器读不出“{words}”，已略过。</translation>
    </message>
    <message>
      <source>it does not offer OpenAI's speech API at this address</source>
      <translation>它在这个地址不提供 OpenAI 语音 API</translation>
    </message>
    <message>
      <source>it refused the key</source>
      <translation>它拒绝了密钥</translation>
    </message>
    <message>
      <source>it needs a key</source>
      <translation>它需要密钥</translation>
    </message>
    <message>
      <source>it has moved to “{address}”; connect to that address if you trust it</source>
      <translation>它已迁移到“{address}”；如果你信任该地址，请改连该地址</translation>
    </message>
    <message>
      <source>the server answered HTTP {status}: {said}</source>
      <translation>服务器返回 HTTP {status}：{said}</translation>
    </message>
    <message>
      <source>the server answered HTTP {status}</source>
      <translation>服务器返回了 HTTP {status}</translation>
    </message>
    <message>
      <source>its reply is far too long</source>
      <translation>它的回复过长</translation>
    </message>
    <message>
      <source>it sends too slowly</source>
      <translation>它发送得太慢</translation>
    </message>
    <message>
      <source>it cannot clone, so choose one of its own voices</source>
      <translation>它不能克隆声音，请选用它自带的声音</translation>
    </message>
    <message>
      <source>it stopped after {seconds:.1f} s of speech; another take or seed may help</source>
      <translation>只说了 {seconds:.1f} 秒就停了；可以试试换个读法或随机种子</translation>
    </message>
    <message>
      <source>{path} is from a newer Hwamei. Update Hwamei, or connect again.</source>
      <translation>{path} 来自更新版本的画眉。请更新画眉，或重新连接。</translation>
    </message>
    <message>
      <source>{path} cannot be read. Connect to the speech server again.</source>
      <translation>无法读取 {path}。请重新连接语音服务器。</translation>
    </message>
    <message>
      <source>That is not a server's address. Give one such as http://192.168.1.20:8080.</source>
      <translation>这不是服务器地址。请填写类似 http://192.168.1.20:8080 的地址。</translation>
    </message>
    <message>
      <source>The address cannot hold a password or a query. Give the key by itself.</source>
      <translation>地址中不能含有密码或查询参数。请单独提供密钥。</translation>
    </message>
    <message>
      <source>A key is one line of ASCII letters, digits and punctuation. Give the key and nothing else.</source>
      <translation>密钥是一行 ASCII 字母、数字和标点。请只提供密钥本身。</translation>
    </message>
    <message>
      <source>{path} is empty. Put the server's key in it.</source>
      <translation>{path} 是空的。请在其中写入服务器的密钥。</translation>
    </message>
    <message>
      <source>Sending the recording to {address}</source>
      <translation>正在把录音发送到 {address}</translation>
    </message>
    <message>
      <source>The speech server does not take these, so it speaks without them: {names}</source>
      <translation>语音服务器不接受这些选项，合成时不会使用：{names}</translation>
    </message>
    <message>
      <source>the connection was cut off</source>
      <translation>连接中断了</translation>
    </message>
    <message>
      <source>what it sent cannot be read as sound</source>
      <translation>它发来的内容无法作为声音读取</translation>
    </message>
    <message>
      <source>A voice's recording is still on {address}: {reason}. Hwamei will try to remove it again when it next connects to that server or speaks through it.</source>
      <translation>有一个声音的录音仍留在 {address} 上：{reason}。下次连接该服务器或通过它朗读时，画眉会再次尝试删除。</translation>
    </message>
    <message>
      <source>Ten built-in voices in 31 languages. It cannot clone, and has no Chinese.</source>
      <translation>十个内置声音，支持 31 种语言。不能克隆，也不支持中文。</translation>
    </message>
    <message>
      <source>Steps (more is slower and cleaner)</source>
      <translation>步数（越多越慢，也越干净）</translation>
    </message>
    <message>
      <source>Supertonic cannot clone. Choose another engine.</source>
      <translation>Supertonic 不能克隆声音。请选择其他引擎。</translation>
    </message>
    <message>
      <source>Supertonic does not know these letters and leaves them out: {letters}</source>
      <translation>Supertonic 不认识这些字母，已将其略过：{letters}</translation>
    </message>
    <message>
      <source>it planned {seconds} s for it</source>
      <translation>它为这句话安排了 {seconds} 秒</translation>
    </message>
    <message>
      <source>Reading the chapters</source>
      <translation>正在读取各章</translation>
    </message>
    <message>
      <source>Joining the chapters</source>
      <translation>正在合并章节</translation>
    </message>
    <message>
      <source>{path} is damaged or cannot be read. Delete it and save the book again.</source>
      <translation>{path} 已损坏或无法读取。请删除它，再重新保存这本书。</translation>
    </message>
    <message>
      <source>A subtitle file gives one track, not chapters. Export it as one file.</source>
      <translation>字幕文件只生成一条音轨，不分章节。请导出为单个文件。</translation>
    </message>
    <message>
      <source>{path} is no longer part of the book, but it was changed or is in use, so it stays.</source>
      <translation>{path} 已不属于这本书，但它被修改过或正在使用，所以予以保留。</translation>
    </message>
    <message>
      <source>Chapters already finished: {done} of {count}.</source>
      <translation>共 {count} 章，其中 {done} 章此前已完成。</translation>
    </message>
    <message>
      <source>{path} was written during the export, so it is left as it is. The new file is kept as {kept}.</source>
      <translation>{path} 在导出期间被写入，因此保持原样。新文件已另存为 {kept}。</translation>
    </message>
    <message>
      <source>Cannot replace {path}: {reason}. Another program may have it open. The new file is kept as {kept}.</source>
      <translation>无法替换 {path}：{reason}。它可能正被其他程序打开。新文件已另存为 {kept}。</translation>
    </message>
    <message>
      <source>Cue {number} lies beyond {limit} hours, the longest track. Correct its times or split the file.</source>
      <translation>第 {number} 条字幕超出了音轨的最大长度 {limit} 小时。请修正时间或拆分文件。</translation>
    </message>
    <message>
      <source>Only the chosen chapters are exported: {chosen} of {count}.</source>
      <translation>只导出所选的 {chosen} 章（共 {count} 章）。</translation>
    </message>
    <message>
      <source>Checking the cues</source>
      <translation>正在检查字幕</translation>
    </message>
    <message>
      <source>{name} is longer than {limit} hours. Split it.</source>
      <translation>{name} 超过 {limit} 小时。请把它拆开。</translation>
    </message>
    <message>
      <source>{name} is damaged or is not a video. Use MP4, MOV, MKV or WebM.</source>
      <translation>{name} 已损坏或不是视频。请使用 MP4、MOV、MKV 或 WebM。</translation>
    </message>
    <message>
      <source>Measuring the loudness</source>
      <translation>正在测量响度</translation>
    </message>
    <message>
      <source>The loudness is {reached:.1f} LUFS, as {target:g} would distort the sound.</source>
      <translation>响度为 {reached:.1f} LUFS，因为达到 {target:g} 会使声音失真。</translation>
    </message>
    <message>
      <source>“{name}” says the changes. To have them sound like the speaker, make a voice from the recording.</source>
      <translation>改动之处由“{name}”来说。要听起来像原说话人，请用这份录音创建声音。</translation>
    </message>
    <message>
      <source>The change at {time} lies past the end of {name}.</source>
      <translation>{time} 处的改动超出了 {name} 的结尾。</translation>
    </message>
    <message>
      <source>The change at {time} is {short:.1f} s shorter than the speech that it replaces.</source>
      <translation>{time} 处的改动比它替换的话短 {short:.1f} 秒。</translation>
    </message>
    <message>
      <source>The change at {time} replaces more than {limit} s at once. Keep some of the words that were said.</source>
      <translation>{time} 处的改动一次替换了超过 {limit} 秒。请保留一些原话。</translation>
    </message>
    <message>
      <source>Exporting</source>
      <translation>正在导出</translation>
    </message>
    <message>
      <source>Setting the loudness</source>
      <translation>正在调整响度</translation>
    </message>
    <message>
      <source>The recording has {count} channels. Hwamei writes up to {limit}, and two in an MP3 or at a set loudness.</source>
      <translation>这份录音有 {count} 个声道。画眉最多写入 {limit} 个，MP3 或设定响度时最多两个。</translation>
    </message>
    <message>
      <source>{path} is the file being read and would be replaced. Choose another name.</source>
      <translation>{path} 正是要朗读的文件，会被覆盖。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} is a folder or a device, not a file. Choose another name.</source>
      <translation>{path} 是文件夹或设备，不是文件。请换一个名称。</translation>
    </message>
    <message>
      <source>Hwamei did not make {files}, or it has been changed since. Choose another name, or replace it with --force (in Python, force=True).</source>
      <translation>{files} 不是画眉生成的，或生成后已被修改。请换一个名称，或用 --force（Python 中为 force=True）替换。</translation>
    </message>
    <message>
      <source>{path} already exists.</source>
      <translation>{path} 已存在。</translation>
    </message>
    <message>
      <source>{count} files already exist: {files}</source>
      <translation>已有 {count} 个同名文件：{files}</translation>
    </message>
    <message>
      <source>Waiting for another export of this book</source>
      <translation>正在等待这本书的另一次导出完成</translation>
    </message>
    <message>
      <source>The loudness must be from {lowest} to {highest} LUFS.</source>
      <translation>响度须在 {lowest} 到 {highest} LUFS 之间。</translation>
    </message>
    <message>
      <source>Cue {number} at {time} is {overrun:.2f} s too long. Shorten its text or give it more time.</source>
      <translation>第 {number} 条字幕（{time}）超时 {overrun:.2f} 秒。请缩短文字，或给它更多时间。</translation>
    </message>
    <message>
      <source>Cue {number} at {time} starts {late:.2f} s late, because it waits for cue {cause}.</source>
      <translation>第 {number} 条字幕（{time}）要等第 {cause} 条说完，晚了 {late:.2f} 秒开始。</translation>
    </message>
    <message>
      <source>Cues that are said in the voice's own way, since they do not match the recording: {count}.</source>
      <translation>与录音不符、按声音自己的语气来说的字幕：{count} 条。</translation>
    </message>
    <message>
      <source>The name “{name}” does not say which format to write. End it with one of: {suffixes}.</source>
      <translation>从文件名“{name}”看不出要写入的格式。请使用以下扩展名之一：{suffixes}。</translation>
    </message>
    <message>
      <source>{path} is the video being dubbed, whose own sound would be lost. Choose another name.</source>
      <translation>{path} 是要配音的视频，覆盖它会丢失原声。请换一个名称。</translation>
    </message>
    <message>
      <source>The picture of {name} cannot go into a .{suffix} file unchanged. Choose one of: {others}.</source>
      <translation>{name} 的画面无法原样放入 .{suffix} 文件。请改用：{others}。</translation>
    </message>
    <message>
      <source>Writing the video</source>
      <translation>正在写入视频</translation>
    </message>
    <message>
      <source>Other tracks of sound or subtitles that were left out: {count}.</source>
      <translation>已略去的其他音轨或字幕轨：{count} 条。</translation>
    </message>
    <message>
      <source>The speech goes on for {over:.1f} s after the picture ends.</source>
      <translation>画面结束后，语音还会持续 {over:.1f} 秒。</translation>
    </message>
    <message>
      <source>The picture of {name} cannot be copied. Convert the video to MP4 first.</source>
      <translation>无法复制 {name} 的画面。请先把视频转换为 MP4。</translation>
    </message>
    <message>
      <source>The model list {path} cannot be read ({reason}). Install Hwamei again.</source>
      <translation>无法读取模型列表 {path}（{reason}）。请重新安装画眉。</translation>
    </message>
    <message>
      <source>{title} must be downloaded, but HF_HUB_OFFLINE is set. Unset it, or install the model from a folder.</source>
      <translation>需要下载 {title}，但设置了 HF_HUB_OFFLINE。请取消该设置，或从文件夹安装模型。</translation>
    </message>
    <message>
      <source>Cannot download {title}: {reason}. Try again, or save {url} in a folder and install from there.</source>
      <translation>无法下载 {title}：{reason}。请重试，或把 {url} 保存到一个文件夹后从那里安装。</translation>
    </message>
    <message>
      <source>Cannot download {title} from {host}: {reason}. Try again, choose a mirror (in the settings or with HF_ENDPOINT), or install it from a folder.</source>
      <translation>无法从 {host} 下载 {title}：{reason}。请重试、选择镜像（在设置里或用 HF_ENDPOINT），或从文件夹安装。</translation>
    </message>
    <message>
      <source>the {name} that it sent has the wrong sha256</source>
      <translation>收到的 {name} 的 sha256 不正确</translation>
    </message>
    <message>
      <source>the server is busy for {minutes} more minutes</source>
      <translation>服务器繁忙，还需等待 {minutes} 分钟</translation>
    </message>
    <message>
      <source>The server is busy. The download goes on in {seconds} s.</source>
      <translation>服务器繁忙，{seconds} 秒后继续下载。</translation>
    </message>
    <message>
      <source>what it sent is not {name}</source>
      <translation>收到的不是 {name}</translation>
    </message>
    <message>
      <source>The mirror is not a web address. Give one such as https://hf-mirror.com, or none.</source>
      <translation>镜像不是有效的网址。请填写 https://hf-mirror.com 这样的地址，或留空。</translation>
    </message>
    <message>
      <source>{path} is unreadable, damaged or not the version that {title} needs. Get it again from {origin}.</source>
      <translation>{path} 无法读取、已损坏，或不是 {title} 所需的版本。请从 {origin} 重新获取。</translation>
    </message>
    <message>
      <source>{folder} has no {name}, which {title} needs. Get it from {origin} and put it there.</source>
      <translation>{folder} 里没有 {title} 所需的 {name}。请从 {origin} 获取后放进去。</translation>
    </message>
    <message>
      <source>{title} is being installed. Cancel that or let it finish.</source>
      <translation>{title} 正在安装。请取消安装或等它完成。</translation>
    </message>
    <message>
      <source>Waiting for another task that is working on {title}</source>
      <translation>正在等待另一个处理 {title} 的任务</translation>
    </message>
    <message>
      <source>Cannot open {path}. Check that enough memory is free, then verify the model (hwamei models verify).</source>
      <translation>无法打开 {path}。请确认内存充足，然后校验模型（hwamei models verify）。</translation>
    </message>
    <message>
      <source>The model failed as it ran. Check that enough memory is free, then verify it (hwamei models verify).</source>
      <translation>模型运行出错。请确认内存充足，然后校验模型（hwamei models verify）。</translation>
    </message>
    <message>
      <source>{title} is not the graph that Hwamei expects: it differs at {tensor}. Choose another engine.</source>
      <translation>{title} 不是画眉预期的计算图，差别在 {tensor}。请选择其他引擎。</translation>
    </message>
    <message>
      <source>There is no model called {name}. Choose from: {known}.</source>
      <translation>没有名为 {name} 的模型。可选的模型：{known}。</translation>
    </message>
    <message>
      <source>There is no folder {path}. Choose the one that holds the model's files.</source>
      <translation>文件夹 {path} 不存在。请选择存放模型文件的文件夹。</translation>
    </message>
    <message>
      <source>Copying {title}</source>
      <translation>正在复制 {title}</translation>
    </message>
    <message>
      <source>Downloading {title}</source>
      <translation>正在下载 {title}</translation>
    </message>
    <message>
      <source>Checking {title}</source>
      <translation>正在校验 {title}</translation>
    </message>
    <message>
      <source>{title} was placed by hand, so Hwamei leaves it alone. Delete {path} yourself to remove it.</source>
      <translation>{title} 是手动放置的，画眉不会改动它。如需移除，请自行删除 {path}。</translation>
    </message>
    <message>
      <source>Preparing {title}</source>
      <translation>正在准备 {title}</translation>
    </message>
    <message>
      <source>{title} is damaged: {path} is not the published file. Install it again (hwamei models install {id}).</source>
      <translation>{title} 已损坏：{path} 与发布的文件不一致。请重新安装（hwamei models install {id}）。</translation>
    </message>
    <message>
      <source>{title} is not installed: {name} is missing. Install it (hwamei models install {id}).</source>
      <translation>{title} 尚未安装：缺少 {name}。请安装（hwamei models install {id}）。</translation>
    </message>
    <message>
      <source>{title} needs {needed} MB, but {folder} has {free} MB free. Make room or choose another folder.</source>
      <translation>{title} 需要 {needed} MB，但 {folder} 只剩 {free} MB。请腾出空间或选择其他文件夹。</translation>
    </message>
    <message>
      <source>{path} is damaged, so it is being fetched again.</source>
      <translation>{path} 已损坏，正在重新获取。</translation>
    </message>
    <message>
      <source>the proxy is of the kind {scheme}, not HTTP or SOCKS5</source>
      <translation>代理类型是 {scheme}，而不是 HTTP 或 SOCKS5</translation>
    </message>
    <message>
      <source>it answered with a web page; the network may want you to sign in</source>
      <translation>返回的是一个网页，这个网络可能需要先登录</translation>
    </message>
    <message>
      <source>the server refused access (HTTP {status})</source>
      <translation>服务器拒绝访问（HTTP {status}）</translation>
    </message>
    <message>
      <source>the server does not have it (HTTP 404)</source>
      <translation>服务器上没有这个文件（HTTP 404）</translation>
    </message>
    <message>
      <source>the server's certificate is not trusted</source>
      <translation>服务器的证书不受信任</translation>
    </message>
    <message>
      <source>the server cannot be reached</source>
      <translation>连不上服务器</translation>
    </message>
    <message>
      <source>the server stopped sending</source>
      <translation>服务器停止了发送</translation>
    </message>
    <message>
      <source>the request failed ({detail})</source>
      <translation>请求失败（{detail}）</translation>
    </message>
    <message>
      <source>Recognising the words</source>
      <translation>正在识别文字</translation>
    </message>
    <message>
      <source>An API key can hold only ASCII letters, digits and punctuation. Choose another.</source>
      <translation>API 密钥只能包含 ASCII 字母、数字和标点。请换一个。</translation>
    </message>
    <message>
      <source>Other machines could reach “{host}”, so it needs an API key. Set HWAMEI_API_KEY or use --api-key.</source>
      <translation>其他电脑可以访问“{host}”，因此需要 API 密钥。请设置 HWAMEI_API_KEY 或使用 --api-key。</translation>
    </message>
    <message>
      <source>Only the account that started this server may use it. For others, set an API key.</source>
      <translation>只有启动此服务器的账户才能使用它。如需让其他账户使用，请设置 API 密钥。</translation>
    </message>
    <message>
      <source>Web pages may not use this server. Start it with --allow-origin to let one in.</source>
      <translation>网页不能使用这个服务。如需允许某个网页，请用 --allow-origin 启动。</translation>
    </message>
    <message>
      <source>The Host header does not name this machine. Use 127.0.0.1, or set an API key.</source>
      <translation>Host 头指向的不是本机。请使用 127.0.0.1，或设置 API 密钥。</translation>
    </message>
    <message>
      <source>The API key is missing or wrong. Send it as “Authorization: Bearer KEY”.</source>
      <translation>API 密钥缺失或有误。请以“Authorization: Bearer KEY”的形式发送。</translation>
    </message>
    <message>
      <source>“{origin}” is not one web origin. Write it like http://localhost:8000.</source>
      <translation>“{origin}”不是单个网页来源。请写成 http://localhost:8000 这样的形式。</translation>
    </message>
    <message>
      <source>There is no route {method} {path}. Speech is at POST /v1/audio/speech.</source>
      <translation>没有 {method} {path} 这个接口。语音接口是 POST /v1/audio/speech。</translation>
    </message>
    <message>
      <source>The request was stopped.</source>
      <translation>请求已被停止。</translation>
    </message>
    <message>
      <source>The server failed unexpectedly. Please report it.</source>
      <translation>服务出现意外错误。请向我们报告。</translation>
    </message>
    <message>
      <source>The body must be a JSON object in UTF-8.</source>
      <translation>请求体必须是 UTF-8 编码的 JSON 对象。</translation>
    </message>
    <message>
      <source>The server is busy with {limit} such requests. Try again soon.</source>
      <translation>服务正在处理 {limit} 个同类请求。请稍后再试。</translation>
    </message>
    <message>
      <source>The request stopped arriving. Send it again.</source>
      <translation>请求传到一半中断了。请重新发送。</translation>
    </message>
    <message>
      <source>The request is larger than {limit:,} bytes. Send less.</source>
      <translation>请求超过了 {limit:,} 字节。请减少内容。</translation>
    </message>
    <message>
      <source>A port is a number from 0 to 65535.</source>
      <translation>端口是 0 到 65535 之间的数字。</translation>
    </message>
    <message>
      <source>Cannot listen on {url}: {reason}. Choose another port or host.</source>
      <translation>无法监听 {url}：{reason}。请选择其他端口或主机。</translation>
    </message>
    <message>
      <source>The form cannot be read. Send name and audio_sample as multipart/form-data.</source>
      <translation>无法读取表单。请以 multipart/form-data 发送 name 和 audio_sample。</translation>
    </message>
    <message>
      <source>A voice needs a name.</source>
      <translation>请给声音起一个名称。</translation>
    </message>
    <message>
      <source>Send the recording as a file in the field audio_sample.</source>
      <translation>请把录音作为文件放在 audio_sample 字段中发送。</translation>
    </message>
    <message>
      <source>The recording is not Base64.</source>
      <translation>录音不是 Base64 编码。</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}. The default settings are used.</source>
      <translation>无法读取 {path}：{reason}。现在使用默认设置。</translation>
    </message>
    <message>
      <source>{path} is damaged near line {line}, so the default settings are used. Mend it. If a setting is changed first, the damaged file is kept as {kept}.</source>
      <translation>{path} 的第 {line} 行附近有错误，现在使用默认设置。请修正该文件。如果在此之前更改设置，有错误的文件会保留为 {kept}。</translation>
    </message>
    <message>
      <source>In {path}, these have a value of the wrong kind or out of range, so their defaults are used: {names}.</source>
      <translation>{path} 中以下设置的值类型不对或超出范围，现在使用其默认值：{names}。</translation>
    </message>
    <message>
      <source>{path} is from a newer Hwamei. Update Hwamei to change settings.</source>
      <translation>{path} 来自更新版本的画眉。请先升级画眉再修改设置。</translation>
    </message>
    <message>
      <source>{engine} cannot refine a voice. Choose {default} as the voice's engine.</source>
      <translation>{engine} 不能精修声音。请把这个声音的引擎改为 {default}。</translation>
    </message>
    <message>
      <source>“{name}” already holds {minutes} minutes of speech, the most that a voice can. Refine it as it is, or remove some of its recordings.</source>
      <translation>“{name}”已有 {minutes} 分钟语音，达到了上限。请直接精修，或先移除一些录音。</translation>
    </message>
    <message>
      <source>{name} is left out. {reason}</source>
      <translation>{name} 已略去。{reason}</translation>
    </message>
    <message>
      <source>None of the recordings could be used, so “{name}” is unchanged.</source>
      <translation>这些录音都无法使用，“{name}”保持不变。</translation>
    </message>
    <message>
      <source>No words were recognised in {seconds} s, which are left out.</source>
      <translation>有 {seconds} 秒录音识别不出文字，已略去。</translation>
    </message>
    <message>
      <source>Refining did not bring “{name}” closer to the recordings, so it speaks as before. More speech, recorded in a quiet room, may help.</source>
      <translation>精修没能让“{name}”更接近录音，因此声音保持原样。在安静的房间里多录一些，也许会有帮助。</translation>
    </message>
    <message>
      <source>Refining leaves out {seconds} s that sound unlike the first recording, as another microphone or room does (recordings {numbers}). For that sound, make a new voice from them.</source>
      <translation>有 {seconds} 秒录音（第 {numbers} 段）与第一段听起来不同，可能换了麦克风或房间，精修时不会使用。如果想要那种效果，请用它们新建一个声音。</translation>
    </message>
    <message>
      <source>The words could not be recognised. {reason}</source>
      <translation>未能识别录音里的文字。{reason}</translation>
    </message>
    <message>
      <source>“{name}” has no recording, so it cannot be refined. Clone a voice first.</source>
      <translation>“{name}”没有录音，无法精修。请先克隆一个声音。</translation>
    </message>
    <message>
      <source>{engine} made a refinement that cannot be used, so the voice speaks as before. {reason}</source>
      <translation>{engine} 的精修结果无法使用，因此声音保持原样。{reason}</translation>
    </message>
    <message>
      <source>There is a script to read in English (en) and in Chinese (zh) only.</source>
      <translation>朗读稿只有英文（en）和中文（zh）两种。</translation>
    </message>
    <message>
      <source>The recording sounds British, so the voice has a British accent. You can change that.</source>
      <translation>录音听起来是英式口音，已为这个声音选用英式发音，可在“调整”中更改。</translation>
    </message>
    <message>
      <source>The rest of the recording could not be kept. {reason}</source>
      <translation>未能保存录音的其余部分。{reason}</translation>
    </message>
    <message>
      <source>“{name}” has no recording, so it has no transcript.</source>
      <translation>“{name}”没有录音，所以也没有文稿。</translation>
    </message>
    <message>
      <source>“{name}” was refined with the old words. Refine it again to use these.</source>
      <translation>“{name}”是按原来的文字精修的。请重新精修，以用上新的文字。</translation>
    </message>
    <message>
      <source>Learning “{name}” was cancelled. It starts again when the voice next speaks.</source>
      <translation>已取消学习“{name}”。下次用它朗读时会重新开始。</translation>
    </message>
    <message>
      <source>The text is longer than the part of the recording that is used, so it is left out.</source>
      <translation>文稿比所用的录音片段长，因此没有使用。</translation>
    </message>
    <message>
      <source>The voice is made without knowing the words. A transcript would improve it.</source>
      <translation>创建声音时不知道录音说了什么。补上文稿可以改善效果。</translation>
    </message>
    <message>
      <source>The recording does not say what was expected, so the recognised words are used.</source>
      <translation>录音的内容与预期不符，已改用识别出的文字。</translation>
    </message>
    <message>
      <source>{engine} needs the recording's words, and none were recognised. Use a clearer recording.</source>
      <translation>{engine} 需要知道录音里的文字，但一个字也没识别出来。请使用更清晰的录音。</translation>
    </message>
    <message>
      <source>Learning the voice</source>
      <translation>正在学习声音</translation>
    </message>
    <message>
      <source>Preparing the recordings</source>
      <translation>正在准备录音</translation>
    </message>
    <message>
      <source>Fetching {title} ({size} MB). Licence: {licence}</source>
      <translation>正在下载 {title}（{size} MB）。许可证：{licence}</translation>
    </message>
    <message>
      <source>{problem} Or set one of these options for the voice, which need no such file: {choices}.</source>
      <translation>{problem} 也可以给这个声音设置下列选项之一，它们不需要该文件：{choices}。</translation>
    </message>
    <message>
      <source>Loading {engine}</source>
      <translation>正在加载 {engine}</translation>
    </message>
    <message>
      <source>{engine} failed ({reason}). Verify its model and try again.</source>
      <translation>{engine} 出错（{reason}）。请校验模型后再试。</translation>
    </message>
    <message>
      <source>Connecting to {address}</source>
      <translation>正在连接 {address}</translation>
    </message>
    <message>
      <source>Cannot connect to {address}: {reason}. Check the address and the key, and that the server runs.</source>
      <translation>无法连接 {address}：{reason}。请检查地址和密钥，并确认服务器正在运行。</translation>
    </message>
    <message>
      <source>No speech server is connected. Give its address in Settings or to 'hwamei models connect'.</source>
      <translation>尚未连接语音服务器。请在设置中或用“hwamei models connect”提供它的地址。</translation>
    </message>
    <message>
      <source>{address} is no longer connected, so the recording is not sent.</source>
      <translation>{address} 已断开连接，因此不会发送录音。</translation>
    </message>
    <message>
      <source>May Hwamei send this voice's recording to {address}? Allow it in Settings ▸ Models ▸ Speech server.</source>
      <translation>允许画眉把这个声音的录音发送到 {address} 吗？请在“设置 ▸ 模型 ▸ 语音服务器”中允许。</translation>
    </message>
    <message>
      <source>Hwamei's makers have never run {engine} on its real weights, so it is checked on this machine.</source>
      <translation>画眉的开发者从未用真实权重运行过 {engine}，因此会在本机检查它。</translation>
    </message>
    <message>
      <source>Checking {engine}</source>
      <translation>正在检查 {engine}</translation>
    </message>
    <message>
      <source>Asked to say “{sentence}”, it said “{heard}”.</source>
      <translation>让它说“{sentence}”，它说的却是“{heard}”。</translation>
    </message>
    <message>
      <source>{engine} failed its check on this machine and is not used until its model is verified again. {reason}</source>
      <translation>{engine} 没有通过本机的检查，重新校验模型之前不会使用它。{reason}</translation>
    </message>
    <message>
      <source>The performance of “{sentence}” is not in this library. Perform it again.</source>
      <translation>文档库里没有“{sentence}”的表演。请重新表演。</translation>
    </message>
    <message>
      <source>The words of “{sentence}” have changed, so its performance no longer applies. Perform it again.</source>
      <translation>“{sentence}”的文字已改动，原来的表演不再适用。请重新表演。</translation>
    </message>
    <message>
      <source>The recording does not match the text. Say the words as they are written. Hwamei heard: {heard}</source>
      <translation>录音与文字不符，请照着文字说。画眉听到的是：{heard}</translation>
    </message>
    <message>
      <source>No words were recognised in the recording. Speak aloud, close to the microphone.</source>
      <translation>没有从录音中识别出文字。请靠近麦克风，出声说话。</translation>
    </message>
    <message>
      <source>Following the performance</source>
      <translation>正在分析表演</translation>
    </message>
    <message>
      <source>The text is too long to be said in {seconds} s, the longest performance. Give only what was recorded.</source>
      <translation>表演最长 {seconds} 秒，这段文字说不完。请只给出录下的那部分。</translation>
    </message>
    <message>
      <source>A performance can be up to {seconds} s long, and this recording is longer. Use a shorter one.</source>
      <translation>表演最长 {seconds} 秒，这段录音超过了。请换一段短些的。</translation>
    </message>
    <message>
      <source>No speech was found in the recording. Check that the right microphone was on.</source>
      <translation>录音里没有说话声。请检查是否打开了正确的麦克风。</translation>
    </message>
    <message>
      <source>{engine} cannot follow a performance. Choose a voice that {default} speaks.</source>
      <translation>{engine} 无法模仿表演。请选择由 {default} 朗读的声音。</translation>
    </message>
    <message>
      <source>{problem} Mend or delete {path}.</source>
      <translation>{problem}请修正或删除 {path}。</translation>
    </message>
    <message>
      <source>Some pronunciations in {path} are not used. {problem}</source>
      <translation>{path} 里的部分读音没有生效。{problem}</translation>
    </message>
    <message>
      <source>Chinese</source>
      <translation>中文</translation>
    </message>
    <message>
      <source>English</source>
      <translation>英语</translation>
    </message>
    <message>
      <source>None of the text is in a script that can be spoken. Type some Chinese or English.</source>
      <translation>文本里没有能朗读的文字。请输入中文或英文。</translation>
    </message>
    <message>
      <source>{engine} cannot follow a performance, so it says the words its own way.</source>
      <translation>{engine} 无法模仿表演，将按自己的方式朗读。</translation>
    </message>
    <message>
      <source>{engine} follows speed and volume, but not stress, pitch or mood.</source>
      <translation>{engine} 能按要求调整语速和音量，但不能调整重音、音高和情绪。</translation>
    </message>
    <message>
      <source>{engine} cannot speak {language}, as in “{sentence}”. It speaks: {known}. Choose another voice or engine.</source>
      <translation>{engine} 不会说{language}，例如“{sentence}”。它会说：{known}。请换一个声音或引擎。</translation>
    </message>
    <message>
      <source>{engine} cannot speak {language}, so {default} speaks those sentences in the same voice.</source>
      <translation>{engine} 不会说{language}，这些句子改由 {default} 用同一个声音朗读。</translation>
    </message>
    <message>
      <source>{engine} failed its check in {language} on this machine, so it cannot say “{sentence}” until its model is verified again. {reason}</source>
      <translation>{engine} 在这台电脑上没有通过{language}检查，因此在重新校验模型之前不能说“{sentence}”。{reason}</translation>
    </message>
    <message>
      <source>{engine} failed its check in {language}, so {default} speaks those sentences in the same voice.</source>
      <translation>{engine} 没有通过{language}检查，因此这些句子由 {default} 用同一个声音来说。</translation>
    </message>
    <message>
      <source>{engine} cannot speak the script of “{words}”, so that is left out.</source>
      <translation>{engine} 不会读“{words}”所用的文字，已略过。</translation>
    </message>
    <message>
      <source>{engine} does not follow a voice's likeness, pitch or brightness.</source>
      <translation>{engine} 不支持调整声音的相似度、音高和明亮度。</translation>
    </message>
    <message>
      <source>There is nothing to say. Type some Chinese or English.</source>
      <translation>没有可朗读的内容。请输入中文或英文。</translation>
    </message>
    <message>
      <source>No Chinese or English speech was found in {name}.</source>
      <translation>{name} 中没有找到中文或英文的话语。</translation>
    </message>
    <message>
      <source>The speed must be from {lowest} to {highest}.</source>
      <translation>语速必须在 {lowest} 到 {highest} 之间。</translation>
    </message>
    <message>
      <source>The scale of pauses must be from 0 to {highest}.</source>
      <translation>停顿倍数必须在 0 到 {highest} 之间。</translation>
    </message>
    <message>
      <source>The seed must be from 0 to {highest}.</source>
      <translation>随机种子必须在 0 到 {highest} 之间。</translation>
    </message>
    <message>
      <source>{engine} cannot clone, so it cannot speak as “{name}”. Choose another engine.</source>
      <translation>{engine} 不能克隆声音，无法用“{name}”说话。请选择其他引擎。</translation>
    </message>
    <message>
      <source>{engine} does not have the voice “{name}”. Choose another voice or engine.</source>
      <translation>{engine} 没有“{name}”这个声音。请选择其他声音或引擎。</translation>
    </message>
    <message>
      <source>{engine} has no built-in voices. Choose a recorded voice.</source>
      <translation>{engine} 没有内置声音。请选择录制的声音。</translation>
    </message>
    <message>
      <source>The speech server failed on the sentence “{sentence}” ({reason}). Check the server and try again.</source>
      <translation>语音服务器在“{sentence}”这句话上出错（{reason}）。请检查服务器后重试。</translation>
    </message>
    <message>
      <source>{engine} failed on the sentence “{sentence}” ({reason}). Reword it, or verify the model.</source>
      <translation>{engine} 在读“{sentence}”时出错（{reason}）。请改写这句话，或校验模型。</translation>
    </message>
    <message>
      <source>No usable voice is named “{name}”. {problem}</source>
      <translation>没有名为“{name}”的可用声音。{problem}</translation>
    </message>
    <message>
      <source>No voice is named “{name}”. Choose one from the list of voices.</source>
      <translation>没有名为“{name}”的声音。请从声音列表中选择。</translation>
    </message>
    <message>
      <source>A designed voice needs at least one built-in voice in its blend.</source>
      <translation>设计的声音至少要混合一个内置声音。</translation>
    </message>
    <message>
      <source>“{name}” is built in and cannot be changed. Design a voice from it.</source>
      <translation>“{name}”是内置声音，不能修改。可以以它为基础设计一个声音。</translation>
    </message>
    <message>
      <source>{engine} cannot use the refinement of “{name}”. It is kept, in case you change back.</source>
      <translation>{engine} 不能使用“{name}”的精修结果。结果仍会保留，换回原引擎即可使用。</translation>
    </message>
    <message>
      <source>A speech server's voice cannot be blended with another. Design from it alone.</source>
      <translation>语音服务器的声音不能与其他声音混合。请只用它一个来设计。</translation>
    </message>
    <message>
      <source>Several voices are named “{name}”. Choose one by its id: {ids}.</source>
      <translation>有多个声音都叫“{name}”。请按 ID 选择：{ids}。</translation>
    </message>
    <message>
      <source>A menu entry needs paths in UTF-8. Move Hwamei to a folder with another name.</source>
      <translation>菜单项需要 UTF-8 编码的路径。请把画眉移到其他名称的文件夹。</translation>
    </message>
    <message>
      <source>On macOS, drag Hwamei into Applications or keep it in the Dock.</source>
      <translation>在 macOS 上，请把画眉拖进“应用程序”，或者把它保留在程序坞中。</translation>
    </message>
    <message>
      <source>The X11 desktop refused a connection for global keys.</source>
      <translation>X11 桌面拒绝了全局快捷键的连接。</translation>
    </message>
    <message>
      <source>Only the single file for Windows or Linux installs itself. To put this copy in the menu, run: hwamei menu add</source>
      <translation>只有 Windows 和 Linux 的单文件版可以自行安装。要把这份程序加入菜单，请运行：hwamei menu add</translation>
    </message>
    <message>
      <source>Hwamei {version} is installed, which is newer. To go back, first run: hwamei uninstall</source>
      <translation>已安装的画眉 {version} 比这个新。要退回旧版，请先运行：hwamei uninstall</translation>
    </message>
    <message>
      <source>The installed Hwamei is running. Close it and try again.</source>
      <translation>已安装的画眉正在运行。请关闭它后再试。</translation>
    </message>
    <message>
      <source>Installing Hwamei</source>
      <translation>正在安装画眉</translation>
    </message>
    <message>
      <source>{path} is damaged. Download it again.</source>
      <translation>{path} 已损坏。请重新下载。</translation>
    </message>
    <message>
      <source>Cannot write {path}: {reason}. Check that the folder exists, may be written and has free space.</source>
      <translation>无法写入 {path}：{reason}。请确认文件夹存在、可以写入且还有空间。</translation>
    </message>
    <message>
      <source>Another Hwamei keeps {path} busy. Close it and try again.</source>
      <translation>另一个画眉进程正在占用 {path}。请关闭它后再试。</translation>
    </message>
    <message>
      <source>{path} exists and is not {kind}, so it is left as it is. Choose another name.</source>
      <translation>{path} 已存在，而且不是{kind}，所以没有改动它。请换一个名称。</translation>
    </message>
    <message>
      <source>This has {count} characters, and Talk says up to {limit} at a time. Shorten it, or open it as a document.</source>
      <translation>这段文字有 {count} 个字符，而代说一次最多说 {limit} 个。请缩短它，或作为文档打开。</translation>
    </message>
    <message>
      <source>This does not look like text. Save it as UTF-8 text, or choose its encoding.</source>
      <translation>这看起来不是文本。请另存为 UTF-8 文本，或选择它的编码。</translation>
    </message>
    <message>
      <source>The text was read as {encoding}. If it looks wrong, choose another encoding.</source>
      <translation>文本已按 {encoding} 编码读取。如果显示乱码，请选择其他编码。</translation>
    </message>
    <message>
      <source>Characters that are damaged or are not {encoding}: {count}, the first at line {line}.</source>
      <translation>有 {count} 个字符已损坏或不是 {encoding} 编码，第一个在第 {line} 行。</translation>
    </message>
    <message>
      <source>{name} is not an encoding. Choose one such as {examples}.</source>
      <translation>{name} 不是一种编码。请选择 {examples} 等编码。</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}. Check the name and that it is a file you may open.</source>
      <translation>无法读取 {path}：{reason}。请检查名称，并确认它是你有权打开的文件。</translation>
    </message>
    <message>
      <source>{name} is larger than {limit} MB. Split it into smaller files.</source>
      <translation>{name} 超过了 {limit} MB。请拆分成较小的文件。</translation>
    </message>
    <message>
      <source>Up to {limit} words can be stressed together. Select fewer.</source>
      <translation>一次最多重读 {limit} 个词，请少选一些。</translation>
    </message>
    <message>
      <source>/{reading}/ is not an English reading. Write it in IPA, such as /rɛd/.</source>
      <translation>/{reading}/ 不是英语读音。请用国际音标书写，例如 /rɛd/。</translation>
    </message>
    <message>
      <source>espeak-ng cannot start ({reason}). Install Hwamei again.</source>
      <translation>espeak-ng 无法启动（{reason}）。请重新安装画眉。</translation>
    </message>
    <message>
      <source>The reading of “{written}” is longer than {limit} characters. Give each word its own reading.</source>
      <translation>“{written}”的读音超过了 {limit} 个字符。请给每个词分别注音。</translation>
    </message>
    <message>
      <source>“{written}” needs both a written form and a reading. Fill in both.</source>
      <translation>“{written}”需要同时有写法和读音。请两项都填写。</translation>
    </message>
    <message>
      <source>“{reading}” is not pinyin for “{written}”. Give one syllable with its tone per character, like hang2.</source>
      <translation>“{reading}”不是“{written}”的拼音。请给每个字写一个带声调的音节，例如 hang2。</translation>
    </message>
    <message>
      <source>A reading needs a few words on one line, without square brackets or |. Select less text.</source>
      <translation>注音只能用于同一行里的几个词，且不能含有方括号或 |。请少选一些文字。</translation>
    </message>
    <message>
      <source>{tag} is not a pause of up to {limit} seconds. Write it like [[pause 1.5s]] or [[pause 300ms]].</source>
      <translation>{tag} 不是 {limit} 秒以内的停顿。请写成 [[pause 1.5s]] 或 [[pause 300ms]] 这样的形式。</translation>
    </message>
    <message>
      <source>{tag} is not a speed from {lowest} to {highest}. Write it like [[speed 0.7]].</source>
      <translation>{tag} 不是 {lowest} 到 {highest} 之间的语速。请写成 [[语速 0.7]] 这样。</translation>
    </message>
    <message>
      <source>{tag} is not a pitch from {lowest} to +{highest} semitones. Write it like [[pitch +2]].</source>
      <translation>{tag} 不是 {lowest} 到 +{highest} 个半音之间的音高。请写成 [[音高 +2]] 这样。</translation>
    </message>
    <message>
      <source>{tag} is not a volume from {lowest} to +{highest} dB. Write it like [[volume -6]].</source>
      <translation>{tag} 不是 {lowest} 到 +{highest} 分贝之间的音量。请写成 [[音量 -6]] 这样。</translation>
    </message>
    <message>
      <source>{tag} is not a take from 1 to {highest}. Write it like [[take 2]].</source>
      <translation>{tag} 不是 1 到 {highest} 之间的演绎编号。请写成 [[演绎 2]] 这样。</translation>
    </message>
    <message>
      <source>{tag} is not a known mood, so it is left out. The moods are lively, calm, sad and stern.</source>
      <translation>{tag} 不是可用的情绪，已略过。可用的情绪有兴奋、平静、悲伤和严肃。</translation>
    </message>
    <message>
      <source>{tag} is not a tag that Hwamei knows, so it is left out.</source>
      <translation>画眉不认识 {tag} 这个标记，已略过。</translation>
    </message>
    <message>
      <source>a pronunciation list</source>
      <translation>发音表</translation>
    </message>
    <message>
      <source>The pronunciation list is larger than {limit} MB. Remove some entries.</source>
      <translation>发音表超过了 {limit} MB。请删除一些条目。</translation>
    </message>
    <message>
      <source>A written form is longer than {limit} characters. Shorten it.</source>
      <translation>有一个写法超过了 {limit} 个字符。请缩短它。</translation>
    </message>
    <message>
      <source>Each line needs a written form, a comma and a reading.</source>
      <translation>每一行都需要写法、逗号和读音。</translation>
    </message>
    <message>
      <source>{name}, line {line}: {problem}</source>
      <translation>{name} 第 {line} 行：{problem}</translation>
    </message>
    <message>
      <source>{name} was read as {encoding}. If its entries look wrong, save it again as UTF-8.</source>
      <translation>{name} 已按 {encoding} 编码读取。如果条目显示乱码，请重新保存为 UTF-8。</translation>
    </message>
    <message>
      <source>{damage} Open the list in an editor and save it again as UTF-8.</source>
      <translation>{damage}请用编辑器打开发音表，重新保存为 UTF-8。</translation>
    </message>
    <message>
      <source>{name} was saved by a newer version of Hwamei. Update Hwamei to use it.</source>
      <translation>{name} 是更新版本的画眉保存的。请升级画眉后再使用。</translation>
    </message>
    <message>
      <source>Citations and references are skipped. They stay in the text, and can be read on request.</source>
      <translation>已跳过文中引用和参考文献。它们仍保留在文本中，需要时可以朗读。</translation>
    </message>
    <message>
      <source>Words that are struck out are skipped.</source>
      <translation>已跳过带删除线的文字。</translation>
    </message>
    <message>
      <source>A long web address is said by the name of its site.</source>
      <translation>较长的网址只读出网站名称。</translation>
    </message>
    <message>
      <source>The reasoning in a &lt;think&gt; block is skipped.</source>
      <translation>已跳过 &lt;think&gt; 块中的思考过程。</translation>
    </message>
    <message>
      <source>Stage directions in brackets, such as (laughs), are not spoken.</source>
      <translation>括号里的舞台提示（如“笑”）不会读出来。</translation>
    </message>
    <message>
      <source>{tag} has a value that cannot be used. Write it like &lt;prosody rate="80%" pitch="+2st" volume="-6dB"&gt;.</source>
      <translation>{tag} 中有无法使用的值。请写成 &lt;prosody rate="80%" pitch="+2st" volume="-6dB"&gt; 这样。</translation>
    </message>
    <message>
      <source>The dictionary {path} is missing or damaged. Install Hwamei again.</source>
      <translation>词典 {path} 缺失或已损坏。请重新安装画眉。</translation>
    </message>
    <message>
      <source>There is no screen for the window. For the commands that need none, run: hwamei --help</source>
      <translation>没有可显示窗口的屏幕。要查看不需要屏幕的命令，请运行：hwamei --help</translation>
    </message>
    <message>
      <source>The window needs some system libraries. To install them, run: {command}</source>
      <translation>窗口需要一些系统库。请运行以下命令安装：{command}</translation>
    </message>
    <message>
      <source>The window cannot open: {reason}. Check the screen, or install Hwamei again.</source>
      <translation>无法打开窗口：{reason}。请检查显示环境，或重新安装画眉。</translation>
    </message>
    <message>
      <source>Open folder</source>
      <translation>打开文件夹</translation>
    </message>
    <message>
      <source>{hours} h {minutes} min</source>
      <translation>{hours} 小时 {minutes} 分</translation>
    </message>
    <message>
      <source>{minutes} min</source>
      <translation>{minutes} 分钟</translation>
    </message>
    <message>
      <source>under a minute</source>
      <translation>不到 1 分钟</translation>
    </message>
    <message>
      <source>Finished</source>
      <translation>已听完</translation>
    </message>
    <message>
      <source>{time} left</source>
      <translation>还剩 {time}</translation>
    </message>
    <message>
      <source>Recorded</source>
      <translation>已录制</translation>
    </message>
    <message>
      <source>Designed</source>
      <translation>自定义</translation>
    </message>
    <message>
      <source>Refined</source>
      <translation>已精修</translation>
    </message>
    <message>
      <source>American</source>
      <translation>美式英语</translation>
    </message>
    <message>
      <source>British</source>
      <translation>英式英语</translation>
    </message>
    <message>
      <source>Deep</source>
      <translation>低沉</translation>
    </message>
    <message>
      <source>High-pitched</source>
      <translation>偏高</translation>
    </message>
    <message>
      <source>Brisk</source>
      <translation>轻快</translation>
    </message>
    <message>
      <source>Unhurried</source>
      <translation>从容</translation>
    </message>
    <message>
      <source>Even</source>
      <translation>平稳</translation>
    </message>
    <message>
      <source>Expressive</source>
      <translation>抑扬顿挫</translation>
    </message>
    <message>
      <source>Balanced</source>
      <translation>适中</translation>
    </message>
    <message>
      <source>Female</source>
      <translation>女声</translation>
    </message>
    <message>
      <source>Male</source>
      <translation>男声</translation>
    </message>
    <message>
      <source>None found</source>
      <translation>未找到设备</translation>
    </message>
    <message>
      <source>The system's default</source>
      <translation>系统默认</translation>
    </message>
    <message>
      <source>{name} (not connected)</source>
      <translation>{name}（未连接）</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>未命名</translation>
    </message>
    <message>
      <source>Same as the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>High contrast</source>
      <translation>高对比度</translation>
    </message>
    <message>
      <source>Cover</source>
      <translation>封面</translation>
    </message>
    <message>
      <source>Choose a picture…</source>
      <translation>选择图片…</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>The book's own cannot be read.</source>
      <translation>无法读取书中的封面。</translation>
    </message>
    <message>
      <source>Choose a cover</source>
      <translation>选择封面</translation>
    </message>
    <message>
      <source>Pictures</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Author</source>
      <translation>作者</translation>
    </message>
    <message>
      <source>Subtitles</source>
      <translation>字幕</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Standard</source>
      <translation>标准</translation>
    </message>
    <message>
      <source>One short line</source>
      <translation>单行短句</translation>
    </message>
    <message>
      <source>Vertical video</source>
      <translation>竖屏视频</translation>
    </message>
    <message>
      <source>Length of a subtitle</source>
      <translation>每条字幕的长度</translation>
    </message>
    <message>
      <source>Another length</source>
      <translation>自定义</translation>
    </message>
    <message>
      <source>Up to {count} characters</source>
      <translation>最多 {count} 字</translation>
    </message>
    <message>
      <source>Characters in a subtitle</source>
      <translation>每条字幕的字数</translation>
    </message>
    <message>
      <source>No comma or full stop at the end of a subtitle</source>
      <translation>去掉字幕末尾的逗号和句号</translation>
    </message>
    <message>
      <source>New text</source>
      <translation>新建文稿</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Search documents</source>
      <translation>搜索文档</translation>
    </message>
    <message>
      <source>Rename the document…</source>
      <translation>重命名文档…</translation>
    </message>
    <message>
      <source>Save the text as a file…</source>
      <translation>将文本另存为文件…</translation>
    </message>
    <message>
      <source>Earlier texts…</source>
      <translation>历史版本…</translation>
    </message>
    <message>
      <source>Delete the document</source>
      <translation>删除文档</translation>
    </message>
    <message>
      <source>Restore a deleted document…</source>
      <translation>恢复已删除的文档…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Open in Write</source>
      <translation>在“配音”中编辑</translation>
    </message>
    <message>
      <source>Open in Read</source>
      <translation>在“听书”中打开</translation>
    </message>
    <message>
      <source>Text, books, subtitles and recordings</source>
      <translation>文本、书籍、字幕和录音</translation>
    </message>
    <message>
      <source>Open a document</source>
      <translation>打开文档</translation>
    </message>
    <message>
      <source>Restore a deleted document</source>
      <translation>恢复已删除的文档</translation>
    </message>
    <message>
      <source>Rename the document</source>
      <translation>重命名文档</translation>
    </message>
    <message>
      <source>Plain text</source>
      <translation>纯文本</translation>
    </message>
    <message>
      <source>Save the text</source>
      <translation>保存文本</translation>
    </message>
    <message>
      <source>Opening a recording downloads, once: {terms}</source>
      <translation>打开录音需要下载一次：{terms}</translation>
    </message>
    <message>
      <source>Download and open</source>
      <translation>下载并打开</translation>
    </message>
    <message>
      <source>Saved {path}</source>
      <translation>已保存 {path}</translation>
    </message>
    <message>
      <source>“{name}” was deleted.</source>
      <translation>已删除“{name}”。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Opening the document</source>
      <translation>正在打开文档</translation>
    </message>
    <message>
      <source>There is no folder {path}. Choose another.</source>
      <translation>文件夹 {path} 不存在。请选择其他文件夹。</translation>
    </message>
    <message>
      <source>Choose the video that gives the picture.</source>
      <translation>请选择提供画面的视频。</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Exporting {name}</source>
      <translation>正在导出 {name}</translation>
    </message>
    <message>
      <source>{name} is being exported already.</source>
      <translation>{name} 已经在导出了。</translation>
    </message>
    <message>
      <source>Cues that are too long: {count}.</source>
      <translation>过长的字幕：{count} 条。</translation>
    </message>
    <message>
      <source>Show them</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Documents</source>
      <translation>文档</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>No document matches the search.</source>
      <translation>没有找到匹配的文档。</translation>
    </message>
    <message>
      <source>What you type or open is kept here, with your place.</source>
      <translation>输入或打开的内容都会保存在这里，并记住听到的位置。</translation>
    </message>
    <message>
      <source>{share} heard</source>
      <translation>已听 {share}</translation>
    </message>
    <message>
      <source>Not started</source>
      <translation>未收听</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Kind of file</source>
      <translation>文件类型</translation>
    </message>
    <message>
      <source>Audio</source>
      <translation>音频</translation>
    </message>
    <message>
      <source>Audiobook</source>
      <translation>有声书</translation>
    </message>
    <message>
      <source>Video</source>
      <translation>视频</translation>
    </message>
    <message>
      <source>File name</source>
      <translation>文件名</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>Choose a folder</source>
      <translation>选择文件夹</translation>
    </message>
    <message>
      <source>A file for each of the {count} chapters</source>
      <translation>每章一个文件（共 {count} 章）</translation>
    </message>
    <message>
      <source>The video that gives the picture</source>
      <translation>提供画面的视频</translation>
    </message>
    <message>
      <source>Replace it with the speech</source>
      <translation>用配音替换</translation>
    </message>
    <message>
      <source>Keep it, lowered under the speech</source>
      <translation>保留，说话时压低</translation>
    </message>
    <message>
      <source>Its own sound</source>
      <translation>原声</translation>
    </message>
    <message>
      <source>{speed}, as you are listening</source>
      <translation>{speed}，与收听时相同</translation>
    </message>
    <message>
      <source>{speed}, normal</source>
      <translation>{speed}，正常语速</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>语速</translation>
    </message>
    <message>
      <source>Loudness</source>
      <translation>响度</translation>
    </message>
    <message>
      <source>Word timings as JSON, for captions and lip sync</source>
      <translation>JSON 格式的逐词时间，用于字幕和口型同步</translation>
    </message>
    <message>
      <source>Read citations and references</source>
      <translation>朗读引文标注和参考文献</translation>
    </message>
    <message>
      <source>Speech</source>
      <translation>语音</translation>
    </message>
    <message>
      <source>{name} mended</source>
      <translation>{name} 修补版</translation>
    </message>
    <message>
      <source>{name} dubbed</source>
      <translation>{name} 配音</translation>
    </message>
    <message>
      <source>The file will be sped up.</source>
      <translation>文件将比正常语速快。</translation>
    </message>
    <message>
      <source>The file will be slowed down.</source>
      <translation>文件将比正常语速慢。</translation>
    </message>
    <message>
      <source>The file is tagged as synthetic speech.</source>
      <translation>文件会被标注为合成语音。</translation>
    </message>
    <message>
      <source>Only what you have changed is said anew. The recording itself is left as it is.</source>
      <translation>只有你改动的地方会重新说。录音本身保持原样。</translation>
    </message>
    <message>
      <source>Each cue starts at its time, and is sped up within reason to fit.</source>
      <translation>每条字幕都按时开始，必要时会适度加快语速。</translation>
    </message>
    <message>
      <source>If a book is interrupted, export it again under the same name to go on.</source>
      <translation>如果中途中断，用同一个名字再次导出即可继续。</translation>
    </message>
    <message>
      <source>The picture is copied unchanged.</source>
      <translation>画面原样复制，不重新编码。</translation>
    </message>
    <message>
      <source>“{name}” cannot be a file name. Choose a name without slashes or other signs.</source>
      <translation>“{name}”不能用作文件名。请不要使用斜杠等符号。</translation>
    </message>
    <message>
      <source>Online video</source>
      <translation>网络视频</translation>
    </message>
    <message>
      <source>Podcast</source>
      <translation>播客</translation>
    </message>
    <message>
      <source>Broadcast</source>
      <translation>广播电视</translation>
    </message>
    <message>
      <source>As you hear it</source>
      <translation>与收听时相同</translation>
    </message>
    <message>
      <source>Earlier texts</source>
      <translation>历史版本</translation>
    </message>
    <message>
      <source>Replaced</source>
      <translation>替换时间</translation>
    </message>
    <message>
      <source>The earlier text</source>
      <translation>历史版本的内容</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>The present text is kept here too, so you can change back.</source>
      <translation>当前内容也会保留在这里，随时可以换回来。</translation>
    </message>
    <message>
      <source>Nothing has been removed from this document yet.</source>
      <translation>这份文档还没有删改过内容。</translation>
    </message>
    <message>
      <source>Chapters</source>
      <translation>目录</translation>
    </message>
    <message>
      <source>Back to {share}</source>
      <translation>回到 {share}</translation>
    </message>
    <message>
      <source>{time} left in the chapter</source>
      <translation>本章还剩 {time}</translation>
    </message>
    <message>
      <source>Position in the text</source>
      <translation>在全文中的位置</translation>
    </message>
    <message>
      <source>Search by title or number</source>
      <translation>按标题或序号搜索</translation>
    </message>
    <message>
      <source>Go there</source>
      <translation>跳转</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Only ticked chapters are read aloud and exported.</source>
      <translation>只朗读和导出勾选的章节。</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>{chosen} of {count} chosen</source>
      <translation>已选 {chosen}/{count} 章</translation>
    </message>
    <message>
      <source>With none ticked, all are read.</source>
      <translation>一章都不选时，将朗读全部。</translation>
    </message>
    <message>
      <source>skipped</source>
      <translation>已跳过</translation>
    </message>
    <message>
      <source>Speak or pause</source>
      <translation>朗读或暂停</translation>
    </message>
    <message>
      <source>Speak from the start</source>
      <translation>从头朗读</translation>
    </message>
    <message>
      <source>Speak from the cursor</source>
      <translation>从光标处朗读</translation>
    </message>
    <message>
      <source>Speak the selection</source>
      <translation>朗读所选内容</translation>
    </message>
    <message>
      <source>Speak the clipboard</source>
      <translation>朗读剪贴板</translation>
    </message>
    <message>
      <source>Previous sentence</source>
      <translation>上一句</translation>
    </message>
    <message>
      <source>Next sentence</source>
      <translation>下一句</translation>
    </message>
    <message>
      <source>Previous chapter</source>
      <translation>上一章</translation>
    </message>
    <message>
      <source>Next chapter</source>
      <translation>下一章</translation>
    </message>
    <message>
      <source>Chapters…</source>
      <translation>目录…</translation>
    </message>
    <message>
      <source>Back to where you were</source>
      <translation>回到之前的位置</translation>
    </message>
    <message>
      <source>Chapters found: {count}.</source>
      <translation>已分出 {count} 章。</translation>
    </message>
    <message>
      <source>Hwamei</source>
      <translation>画眉</translation>
    </message>
    <message>
      <source>Reading aloud</source>
      <translation>朗读</translation>
    </message>
    <message>
      <source>This voice needs {title}. Download it first.</source>
      <translation>这个声音需要 {title}。请先下载。</translation>
    </message>
    <message>
      <source>The file's encoding</source>
      <translation>文件的编码</translation>
    </message>
    <message>
      <source>The subtitles' language</source>
      <translation>字幕的语言</translation>
    </message>
    <message>
      <source>Cues: {count}. A dub puts each at its time.</source>
      <translation>共 {count} 条字幕，配音时每条都按时间播出。</translation>
    </message>
    <message>
      <source>Bookmarks</source>
      <translation>书签</translation>
    </message>
    <message>
      <source>Chapters begin with lines like this one</source>
      <translation>按这样的标题行分章</translation>
    </message>
    <message>
      <source>Larger text</source>
      <translation>放大文字</translation>
    </message>
    <message>
      <source>Smaller text</source>
      <translation>缩小文字</translation>
    </message>
    <message>
      <source>Narrow</source>
      <translation>紧凑</translation>
    </message>
    <message>
      <source>Normal</source>
      <translation>标准</translation>
    </message>
    <message>
      <source>Wide</source>
      <translation>宽松</translation>
    </message>
    <message>
      <source>Line spacing</source>
      <translation>行距</translation>
    </message>
    <message>
      <source>Very short</source>
      <translation>很短</translation>
    </message>
    <message>
      <source>Short</source>
      <translation>较短</translation>
    </message>
    <message>
      <source>Long</source>
      <translation>较长</translation>
    </message>
    <message>
      <source>Very long</source>
      <translation>很长</translation>
    </message>
    <message>
      <source>Pauses between sentences</source>
      <translation>句间停顿</translation>
    </message>
    <message>
      <source>Remove the bookmark</source>
      <translation>移除书签</translation>
    </message>
    <message>
      <source>Add a bookmark</source>
      <translation>添加书签</translation>
    </message>
    <message>
      <source>Bookmark added</source>
      <translation>已添加书签</translation>
    </message>
    <message>
      <source>Bookmark removed</source>
      <translation>已移除书签</translation>
    </message>
    <message>
      <source>Text to speak</source>
      <translation>要朗读的文本</translation>
    </message>
    <message>
      <source>Enter reads from the cursor. Space pauses.</source>
      <translation>按回车从光标处朗读，按空格暂停。</translation>
    </message>
    <message>
      <source>Back to the speech</source>
      <translation>回到朗读处</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Read</source>
      <translation>听书</translation>
    </message>
    <message>
      <source>Type size and spacing</source>
      <translation>字号与行距</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>&amp;Speech</source>
      <translation>朗读(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Go</source>
      <translation>跳转(&amp;G)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>Listen to a book or a paper</source>
      <translation>听一本书，或一篇论文</translation>
    </message>
    <message>
      <source>Drop an EPUB, PDF, Word or text file here.</source>
      <translation>把 EPUB、PDF、Word 或文本文件拖到这里。</translation>
    </message>
    <message>
      <source>What is read, and how</source>
      <translation>朗读选项</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Speak</source>
      <translation>朗读</translation>
    </message>
    <message>
      <source>Sleep timer</source>
      <translation>定时停止</translation>
    </message>
    <message>
      <source>Off</source>
      <translation>不定时</translation>
    </message>
    <message>
      <source>At the end of the chapter</source>
      <translation>听完本章</translation>
    </message>
    <message>
      <source>No voice is ready</source>
      <translation>声音未就绪</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>Ready</source>
      <translation>就绪</translation>
    </message>
    <message>
      <source>Making the voice…</source>
      <translation>正在创建声音…</translation>
    </message>
    <message>
      <source>Preparing…</source>
      <translation>正在准备…</translation>
    </message>
    <message>
      <source>Playing</source>
      <translation>正在播放</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>This chapter</source>
      <translation>本章</translation>
    </message>
    <message>
      <source>Volume</source>
      <translation>音量</translation>
    </message>
    <message>
      <source>Position in the speech</source>
      <translation>播放位置</translation>
    </message>
    <message>
      <source>Selection</source>
      <translation>朗读所选</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Replace the installed Hwamei {old} with this one, {new}?</source>
      <translation>要用这个版本（{new}）替换已安装的画眉 {old} 吗？</translation>
    </message>
    <message>
      <source>Install Hwamei for your account? It will start sooner, and be in your menu.</source>
      <translation>要为你的账户安装画眉吗？安装后启动更快，也会出现在菜单里。</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>安装</translation>
    </message>
    <message>
      <source>Hwamei is installed. Start it from the menu next time. You can then delete the downloaded file.</source>
      <translation>画眉已安装。下次请从菜单启动，之后可以删除下载的文件。</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>General</source>
      <translation>常规</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Server</source>
      <translation>服务</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>高级</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Appearance</source>
      <translation>外观</translation>
    </message>
    <message>
      <source>Microphone</source>
      <translation>麦克风</translation>
    </message>
    <message>
      <source>Speaker</source>
      <translation>扬声器</translation>
    </message>
    <message>
      <source>Look for new devices</source>
      <translation>查找新设备</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Recent speech</source>
      <translation>语音缓存</translation>
    </message>
    <message>
      <source>Another number gives another take, on engines that vary.</source>
      <translation>换一个数字，部分引擎会给出不同的读法。</translation>
    </message>
    <message>
      <source>Kept on disk, to replay and save at once. 0 keeps nothing.</source>
      <translation>缓存后可以立即重播和导出。设为 0 则不缓存。</translation>
    </message>
    <message>
      <source>Let other programs on this computer use my voices</source>
      <translation>允许这台电脑上的其他程序使用我的声音</translation>
    </message>
    <message>
      <source>Port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>The server is off</source>
      <translation>服务未开启</translation>
    </message>
    <message>
      <source>It answers like OpenAI's speech API while this window is open. Any API key will do.</source>
      <translation>窗口打开期间，它提供与 OpenAI 兼容的语音接口。API 密钥可以随意填写。</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>大小</translation>
    </message>
    <message>
      <source>State</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Download</source>
      <translation>下载</translation>
    </message>
    <message>
      <source>Copy from a folder…</source>
      <translation>从文件夹复制…</translation>
    </message>
    <message>
      <source>Verify</source>
      <translation>校验</translation>
    </message>
    <message>
      <source>Mirror</source>
      <translation>镜像</translation>
    </message>
    <message>
      <source>Empty for huggingface.co, or for example https://hf-mirror.com</source>
      <translation>留空则使用 huggingface.co，也可填写如 https://hf-mirror.com</translation>
    </message>
    <message>
      <source>Default</source>
      <translation>默认</translation>
    </message>
    <message>
      <source>Threads</source>
      <translation>线程数</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Speech server…</source>
      <translation>语音服务器…</translation>
    </message>
    <message>
      <source>Working…</source>
      <translation>处理中…</translation>
    </message>
    <message>
      <source>Installed</source>
      <translation>已安装</translation>
    </message>
    <message>
      <source>Not installed</source>
      <translation>未安装</translation>
    </message>
    <message>
      <source>Licence: {licence}</source>
      <translation>许可证：{licence}</translation>
    </message>
    <message>
      <source>Recognises the words of a recording, and checks that engines speak.</source>
      <translation>识别录音里的文字，并检查引擎能否正常说话。</translation>
    </message>
    <message>
      <source>Choose the folder that holds {title}</source>
      <translation>选择存放 {title} 的文件夹</translation>
    </message>
    <message>
      <source>To use {title} again, you would have to download {size}.</source>
      <translation>以后要再使用 {title}，需要重新下载 {size}。</translation>
    </message>
    <message>
      <source>Remove it</source>
      <translation>确认移除</translation>
    </message>
    <message>
      <source>Voices</source>
      <translation>声音</translation>
    </message>
    <message>
      <source>Write</source>
      <translation>配音</translation>
    </message>
    <message>
      <source>Talk</source>
      <translation>代说</translation>
    </message>
    <message>
      <source>To Talk and back</source>
      <translation>切换到代说，或返回</translation>
    </message>
    <message>
      <source>Talk in a small window</source>
      <translation>在小窗口中代说</translation>
    </message>
    <message>
      <source>Pronunciation list…</source>
      <translation>发音表…</translation>
    </message>
    <message>
      <source>Settings…</source>
      <translation>设置…</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Show or hide the documents</source>
      <translation>显示或隐藏文档列表</translation>
    </message>
    <message>
      <source>Shortcuts and markup</source>
      <translation>快捷键与标记</translation>
    </message>
    <message>
      <source>Install Hwamei</source>
      <translation>安装画眉</translation>
    </message>
    <message>
      <source>About Hwamei</source>
      <translation>关于画眉</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>Vie&amp;w</source>
      <translation>视图(&amp;W)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>Pause or continue, when not typing</source>
      <translation>暂停或继续（打字时除外）</translation>
    </message>
    <message>
      <source>Space</source>
      <translation>空格键</translation>
    </message>
    <message>
      <source>No font here shows Chinese. To install one, run: {command}</source>
      <translation>这台电脑没有能显示中文的字体。请运行以下命令安装：{command}</translation>
    </message>
    <message>
      <source>The text is not saved. Save it as a file elsewhere, or close again to lose it.</source>
      <translation>文本尚未保存。请另存到别处；再次关闭将丢失文本。</translation>
    </message>
    <message>
      <source>A notice is waiting here.</source>
      <translation>这里有一条新提示。</translation>
    </message>
    <message>
      <source>Unexpected error</source>
      <translation>意外错误</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>详细信息</translation>
    </message>
    <message>
      <source>Something went wrong</source>
      <translation>出了点问题</translation>
    </message>
    <message>
      <source>Your voices and your text are safe. The details are in {path}, without any of your text.</source>
      <translation>你的声音和文本都没有丢失。详细信息记录在 {path}，其中不含你的任何文本。</translation>
    </message>
    <message>
      <source>Copy the details</source>
      <translation>复制详细信息</translation>
    </message>
    <message>
      <source>A pause</source>
      <translation>停顿</translation>
    </message>
    <message>
      <source>A Chinese reading</source>
      <translation>指定中文读音</translation>
    </message>
    <message>
      <source>An English reading</source>
      <translation>指定英文读音</translation>
    </message>
    <message>
      <source>Another voice from here on</source>
      <translation>从这里起换一个声音</translation>
    </message>
    <message>
      <source>[[voice Name]]</source>
      <translation>[[voice 名称]]</translation>
    </message>
    <message>
      <source>Back to the selected voice</source>
      <translation>换回所选的声音</translation>
    </message>
    <message>
      <source>Another speed from here on</source>
      <translation>从这里起改变语速</translation>
    </message>
    <message>
      <source>Back to the overall speed</source>
      <translation>恢复整体语速</translation>
    </message>
    <message>
      <source>Another take of the next sentence</source>
      <translation>下一句换个读法</translation>
    </message>
    <message>
      <source>A voice for a speaker's lines</source>
      <translation>给角色的台词指定声音</translation>
    </message>
    <message>
      <source>[[cast ANNA=Name]]</source>
      <translation>[[角色 小雨=名称]]</translation>
    </message>
    <message>
      <source>A voice for quoted dialogue</source>
      <translation>给引号里的对白指定声音</translation>
    </message>
    <message>
      <source>[[cast quotes=Name]]</source>
      <translation>[[角色 对白=名称]]</translation>
    </message>
    <message>
      <source>To get</source>
      <translation>效果</translation>
    </message>
    <message>
      <source>Type or press</source>
      <translation>输入或按键</translation>
    </message>
    <message>
      <source>Record 14 seconds, get your voice, and hear Chinese or English in it. All on this computer.</source>
      <translation>录音 14 秒，就能用你的声音朗读中文和英文，全程在本机完成。</translation>
    </message>
    <message>
      <source>The source is under Apache-2.0. The settings show each model's licence.</source>
      <translation>源代码采用 Apache-2.0 许可。各模型的许可见设置。</translation>
    </message>
    <message>
      <source>Phrases and history</source>
      <translation>常用语和历史记录</translation>
    </message>
    <message>
      <source>History</source>
      <translation>历史记录</translation>
    </message>
    <message>
      <source>Phrases</source>
      <translation>常用语</translation>
    </message>
    <message>
      <source>My recording</source>
      <translation>我的录音</translation>
    </message>
    <message>
      <source>Enter says the line again.</source>
      <translation>按回车键再说一遍。</translation>
    </message>
    <message>
      <source>Your lines are kept here, on this computer only.</source>
      <translation>说过的话会留在这里，只保存在本机。</translation>
    </message>
    <message>
      <source>The history is off.</source>
      <translation>历史记录已关闭。</translation>
    </message>
    <message>
      <source>{keys} cannot be a global key. Choose a function key, or a letter with Ctrl or Alt.</source>
      <translation>{keys} 不能用作全局快捷键。请选功能键，或 Ctrl、Alt 加字母。</translation>
    </message>
    <message>
      <source>{keys} is taken by another program or Hwamei window, or is not on this keyboard.</source>
      <translation>{keys} 已被别的程序或另一个画眉窗口占用，或者这个键盘上没有这个键。</translation>
    </message>
    <message>
      <source>{path} is unreadable or from a newer Hwamei, so no history is saved. Clear the history to start anew.</source>
      <translation>{path} 无法读取或来自更新版本的画眉，因此不会保存历史记录。清空历史记录即可重新开始。</translation>
    </message>
    <message>
      <source>The earlier recording of “{name}” is in the bin.</source>
      <translation>“{name}”原来的录音已移入回收站。</translation>
    </message>
    <message>
      <source>Yes.</source>
      <translation>是的。</translation>
    </message>
    <message>
      <source>No.</source>
      <translation>不是。</translation>
    </message>
    <message>
      <source>Thank you.</source>
      <translation>谢谢。</translation>
    </message>
    <message>
      <source>One moment, I am typing.</source>
      <translation>请稍等，我在打字。</translation>
    </message>
    <message>
      <source>Could you say that again?</source>
      <translation>请再说一遍好吗？</translation>
    </message>
    <message>
      <source>I need help, please.</source>
      <translation>请帮帮我。</translation>
    </message>
    <message>
      <source>Everyday</source>
      <translation>日常</translation>
    </message>
    <message>
      <source>Talk is set to the Hwamei microphone, which is not there now.</source>
      <translation>代说的输出设为了画眉麦克风，但它还没有创建。</translation>
    </message>
    <message>
      <source>Make it</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>In your meeting program, choose the microphone “{name}”.</source>
      <translation>请在会议软件中选择麦克风“{name}”。</translation>
    </message>
    <message>
      <source>In your meeting program, choose the other end of “{name}” as microphone.</source>
      <translation>请在会议软件中把“{name}”的另一端选作麦克风。</translation>
    </message>
    <message>
      <source>{path} has no phrases. Write one on each line.</source>
      <translation>{path} 中没有常用语。请每行写一条。</translation>
    </message>
    <message>
      <source>These came without their recordings, which are missing or damaged: {names}</source>
      <translation>以下常用语的录音已丢失或损坏，只导入了文字：{names}</translation>
    </message>
    <message>
      <source>a list of phrases</source>
      <translation>常用语列表</translation>
    </message>
    <message>
      <source>Saved {path}, but these recordings are missing or damaged: {names}</source>
      <translation>已保存 {path}，但以下录音已丢失或损坏：{names}</translation>
    </message>
    <message>
      <source>Saved {path} without the recordings of: {names}. Export to a .zip file to keep them.</source>
      <translation>已保存 {path}，但不含以下录音：{names}。如需保留录音，请导出为 .zip 文件。</translation>
    </message>
    <message>
      <source>{path} is too large to be a list of phrases.</source>
      <translation>{path} 太大，不像是常用语文件。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not an export of Hwamei's phrases.</source>
      <translation>{path} 已损坏，或不是画眉导出的常用语。</translation>
    </message>
    <message>
      <source>{path} is not Unicode. If its phrases look wrong, save it as UTF-8.</source>
      <translation>{path} 不是 Unicode 编码。如果常用语显示有误，请把它另存为 UTF-8。</translation>
    </message>
    <message>
      <source>There is room for {limit} phrases. Remove some first.</source>
      <translation>最多可保存 {limit} 条常用语。请先移除一些。</translation>
    </message>
    <message>
      <source>These phrases are from a newer Hwamei. Update Hwamei to use them.</source>
      <translation>这些常用语来自更新版本的画眉。请更新画眉后再使用。</translation>
    </message>
    <message>
      <source>Line {line}: {problem}</source>
      <translation>第 {line} 行：{problem}</translation>
    </message>
    <message>
      <source>{key} cannot be a phrase's key. Use F1 to F9, or Ctrl or Alt with a digit.</source>
      <translation>{key} 不能用作常用语的快捷键。请用 F1 到 F9，或 Ctrl、Alt 加数字。</translation>
    </message>
    <message>
      <source>{key} is the key of an earlier phrase. Give this one another.</source>
      <translation>{key} 已是前面一条常用语的快捷键。请给这一条换一个。</translation>
    </message>
    <message>
      <source>{name} is longer than {limit} s. Cut out the part that you want, and choose that.</source>
      <translation>{name} 超过了 {limit} 秒。请先剪出需要的一段。</translation>
    </message>
    <message>
      <source>This phrase's recording is missing or damaged. Record it again, or import your phrases.</source>
      <translation>这条常用语的录音已丢失或损坏。请重新录制，或导入之前导出的常用语。</translation>
    </message>
    <message>
      <source>Talk was stopped. Lines not finished: {count}</source>
      <translation>代说已停止，还有 {count} 句没说完。</translation>
    </message>
    <message>
      <source>Say them</source>
      <translation>继续说完</translation>
    </message>
    <message>
      <source>Talk is paused, and its lines are waiting. {problem}</source>
      <translation>代说已暂停，没说完的话已保留。{problem}</translation>
    </message>
    <message>
      <source>Talk's voice is deleted or unusable, so Talk speaks as “{name}”. Restore it, or choose another.</source>
      <translation>代说所用的声音已删除或无法使用，暂时改用“{name}”。请恢复它，或另选一个声音。</translation>
    </message>
    <message>
      <source>Talk's voice needs {title}. Download it first.</source>
      <translation>代说所用的声音需要 {title}，请先下载。</translation>
    </message>
    <message>
      <source>The commands of “hwamei talk” cannot reach this window: {reason}.</source>
      <translation>“hwamei talk”的命令无法送达这个窗口：{reason}。</translation>
    </message>
    <message>
      <source>Show Talk</source>
      <translation>显示代说窗口</translation>
    </message>
    <message>
      <source>Main window</source>
      <translation>主窗口</translation>
    </message>
    <message>
      <source>What to say</source>
      <translation>要说的话</translation>
    </message>
    <message>
      <source>Type, then press Enter</source>
      <translation>输入后按回车键</translation>
    </message>
    <message>
      <source>Talk is paused, because the output was lost. Ctrl+Enter continues.</source>
      <translation>输出设备已断开，代说已暂停。按 Ctrl+回车键继续。</translation>
    </message>
    <message>
      <source>Enter speaks, Esc stops, Up brings a line back, Right completes, Down offers another word.</source>
      <translation>回车键说出，Esc 停止，上方向键找回说过的话，右方向键选用联想词，下方向键换下一个。</translation>
    </message>
    <message>
      <source>Output and options</source>
      <translation>输出和选项</translation>
    </message>
    <message>
      <source>Speak into</source>
      <translation>输出设备</translation>
    </message>
    <message>
      <source>Hear myself on</source>
      <translation>监听设备</translation>
    </message>
    <message>
      <source>Make a Hwamei microphone</source>
      <translation>创建画眉麦克风</translation>
    </message>
    <message>
      <source>Use a virtual cable</source>
      <translation>使用虚拟声卡</translation>
    </message>
    <message>
      <source>Speak each sentence as soon as it is complete</source>
      <translation>每打完一句就说出来</translation>
    </message>
    <message>
      <source>Keep a history</source>
      <translation>保留历史记录</translation>
    </message>
    <message>
      <source>Text size</source>
      <translation>文字大小</translation>
    </message>
    <message>
      <source>Clear the history</source>
      <translation>清空历史记录</translation>
    </message>
    <message>
      <source>Hwamei has no global keys on this desktop. In its shortcuts, give these commands a key each:</source>
      <translation>画眉在这个桌面上没有全局快捷键。请在系统的快捷键设置中给这些命令各指定一个快捷键：</translation>
    </message>
    <message>
      <source>Answer these keys in any program</source>
      <translation>启用全局快捷键</translation>
    </message>
    <message>
      <source>No second output</source>
      <translation>不监听</translation>
    </message>
    <message>
      <source>Saved phrases</source>
      <translation>常用语</translation>
    </message>
    <message>
      <source>Phrase</source>
      <translation>常用语</translation>
    </message>
    <message>
      <source>What to say, or a name for a recording</source>
      <translation>要说的话，或录音的名称</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>分组</translation>
    </message>
    <message>
      <source>Shortcut</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>No key</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>修改</translation>
    </message>
    <message>
      <source>Record it</source>
      <translation>录一段</translation>
    </message>
    <message>
      <source>Use a sound file…</source>
      <translation>选用音频文件…</translation>
    </message>
    <message>
      <source>A laugh, a name: a phrase can be your own recording.</source>
      <translation>笑声、家人的名字，都可以用你自己的录音。</translation>
    </message>
    <message>
      <source>Sound</source>
      <translation>声音</translation>
    </message>
    <message>
      <source>Move up</source>
      <translation>上移</translation>
    </message>
    <message>
      <source>Move down</source>
      <translation>下移</translation>
    </message>
    <message>
      <source>Listen</source>
      <translation>试听</translation>
    </message>
    <message>
      <source>Remove the recording</source>
      <translation>移除录音</translation>
    </message>
    <message>
      <source>Removed recordings…</source>
      <translation>已移除的录音…</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>导入…</translation>
    </message>
    <message>
      <source>Stop and keep</source>
      <translation>停止并保存</translation>
    </message>
    <message>
      <source>Up to {limit} s, after the tone</source>
      <translation>提示音后开始，最长 {limit} 秒</translation>
    </message>
    <message>
      <source>Removed recordings</source>
      <translation>已移除的录音</translation>
    </message>
    <message>
      <source>Import phrases</source>
      <translation>导入常用语</translation>
    </message>
    <message>
      <source>Export the phrases</source>
      <translation>导出常用语</translation>
    </message>
    <message>
      <source>Small window</source>
      <translation>小窗口</translation>
    </message>
    <message>
      <source>Say it</source>
      <translation>说出来</translation>
    </message>
    <message>
      <source>Say again</source>
      <translation>再说一遍</translation>
    </message>
    <message>
      <source>Show large</source>
      <translation>大字显示</translation>
    </message>
    <message>
      <source>Edit phrases…</source>
      <translation>编辑常用语…</translation>
    </message>
    <message>
      <source>Output and options…</source>
      <translation>输出和选项…</translation>
    </message>
    <message>
      <source>Show the phrases</source>
      <translation>显示常用语</translation>
    </message>
    <message>
      <source>Output: {name}</source>
      <translation>输出：{name}</translation>
    </message>
    <message>
      <source>Download the voice first, and then you can talk.</source>
      <translation>先下载声音，就可以说话了。</translation>
    </message>
    <message>
      <source>What you type is said aloud, and shown here.</source>
      <translation>在下面打字，画眉替你说出来。</translation>
    </message>
    <message>
      <source>To speak in your own voice, record it in Voices.</source>
      <translation>想用自己的声音？到“声音”里录一段。</translation>
    </message>
    <message>
      <source>Paused. Lines waiting: {count}</source>
      <translation>已暂停，还有 {count} 句在等待</translation>
    </message>
    <message>
      <source>Talk waits until the recording ends. Lines waiting: {count}</source>
      <translation>录音结束后再说。有 {count} 句在等待。</translation>
    </message>
    <message>
      <source>The voice is not ready yet. Lines waiting: {count}</source>
      <translation>声音尚未就绪，有 {count} 句在等待</translation>
    </message>
    <message>
      <source>No speaker is connected. Connect one to be heard.</source>
      <translation>还没有连接扬声器，连上后别人才能听到。</translation>
    </message>
    <message>
      <source>The volume is at zero. Raise it to be heard.</source>
      <translation>音量为零，调高后别人才能听到。</translation>
    </message>
    <message>
      <source>Speaking. Lines waiting: {count}</source>
      <translation>正在说，还有 {count} 句</translation>
    </message>
    <message>
      <source>Saying it</source>
      <translation>正在说</translation>
    </message>
    <message>
      <source>Hwamei Talk</source>
      <translation>画眉代说</translation>
    </message>
    <message>
      <source>Adjust the voice</source>
      <translation>调整声音</translation>
    </message>
    <message>
      <source>Design a voice</source>
      <translation>设计声音</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>试听</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>English accent</source>
      <translation>英语口音</translation>
    </message>
    <message>
      <source>Transcript</source>
      <translation>录音文稿</translation>
    </message>
    <message>
      <source>The words of the recording. With them the voice is closer.</source>
      <translation>录音里说的话。有了文稿，声音会更像本人。</translation>
    </message>
    <message>
      <source>Play the original recording</source>
      <translation>播放原始录音</translation>
    </message>
    <message>
      <source>Description</source>
      <translation>描述</translation>
    </message>
    <message>
      <source>For example: male, young adult, low pitch</source>
      <translation>例如：温柔的女声</translation>
    </message>
    <message>
      <source>A few words in Chinese or English set the blend and the sliders.</source>
      <translation>用几个词描述想要的声音，下面的参数会自动调好。</translation>
    </message>
    <message>
      <source>Blend of built-in voices</source>
      <translation>混合内置声音</translation>
    </message>
    <message>
      <source>The server's voice</source>
      <translation>服务器的声音</translation>
    </message>
    <message>
      <source>A server's voices cannot be blended. Set the pace, or describe the manner below.</source>
      <translation>服务器的声音不能混合。可以调整语速，或在下方描述语气。</translation>
    </message>
    <message>
      <source>Pitch</source>
      <translation>音高</translation>
    </message>
    <message>
      <source>Pace</source>
      <translation>语速</translation>
    </message>
    <message>
      <source>Brightness</source>
      <translation>明亮度</translation>
    </message>
    <message>
      <source>Clearer ↔ closer</source>
      <translation>更清晰 ↔ 更像</translation>
    </message>
    <message>
      <source>No word understood yet. Try: female, elderly, deep, bright, slow.</source>
      <translation>没有识别到关键词。可以试试：女声、老年、低沉、明亮、缓慢。</translation>
    </message>
    <message>
      <source>Designed voice</source>
      <translation>自定义声音</translation>
    </message>
    <message>
      <source>Base voice {number}</source>
      <translation>基础声音 {number}</translation>
    </message>
    <message>
      <source>Share of base voice {number}</source>
      <translation>基础声音 {number} 的比例</translation>
    </message>
    <message>
      <source>New voice</source>
      <translation>新建声音</translation>
    </message>
    <message>
      <source>My voice</source>
      <translation>我的声音</translation>
    </message>
    <message>
      <source>This is my own voice, or I have the speaker's permission to clone it</source>
      <translation>这是我本人的声音，或已获得本人授权</translation>
    </message>
    <message>
      <source>Download the speech recogniser, which makes the voice closer</source>
      <translation>下载语音识别模型，让声音更像本人</translation>
    </message>
    <message>
      <source>Back to the last recording</source>
      <translation>返回上一段录音</translation>
    </message>
    <message>
      <source>Create the voice</source>
      <translation>创建声音</translation>
    </message>
    <message>
      <source>Creating the voice downloads, once:</source>
      <translation>创建声音时会下载以下内容，只需一次：</translation>
    </message>
    <message>
      <source>Language of the script</source>
      <translation>朗读稿的语言</translation>
    </message>
    <message>
      <source>Script to read aloud</source>
      <translation>要朗读的文字</translation>
    </message>
    <message>
      <source>Live waveform</source>
      <translation>实时波形</translation>
    </message>
    <message>
      <source>{seconds} s</source>
      <translation>{seconds} 秒</translation>
    </message>
    <message>
      <source>Microphone level</source>
      <translation>麦克风音量</translation>
    </message>
    <message>
      <source>Record</source>
      <translation>开始录音</translation>
    </message>
    <message>
      <source>Use a file instead…</source>
      <translation>改用文件…</translation>
    </message>
    <message>
      <source>Read this aloud, in your everyday voice</source>
      <translation>请用平时说话的语气朗读</translation>
    </message>
    <message>
      <source>Level</source>
      <translation>音量</translation>
    </message>
    <message>
      <source>Find a quiet room and keep about a hand's width from the microphone.</source>
      <translation>找一个安静的房间，与麦克风保持一掌左右的距离。</translation>
    </message>
    <message>
      <source>Begin after the tone.</source>
      <translation>请在提示音之后开始。</translation>
    </message>
    <message>
      <source>Recording. Press Stop if you finish early.</source>
      <translation>正在录音。提前读完可以按“停止”。</translation>
    </message>
    <message>
      <source>Finish your sentence. The recording stops when you do.</source>
      <translation>请读完这一句，停下后录音会自动结束。</translation>
    </message>
    <message>
      <source>The part of the recording to use</source>
      <translation>要使用的录音片段</translation>
    </message>
    <message>
      <source>Record again</source>
      <translation>重新录制</translation>
    </message>
    <message>
      <source>Check the recording</source>
      <translation>检查录音</translation>
    </message>
    <message>
      <source>Using {start} to {end}. Drag to choose another part.</source>
      <translation>将使用 {start} 至 {end}。拖动可选择其他片段。</translation>
    </message>
    <message>
      <source>This recording will do well.</source>
      <translation>录音质量不错，可以使用。</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Try a closer engine</source>
      <translation>试用更像本人的引擎</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Use {engine}</source>
      <translation>改用 {engine}</translation>
    </message>
    <message>
      <source>Download {size} and compare</source>
      <translation>下载 {size} 并对比</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>对比</translation>
    </message>
    <message>
      <source>Your voices</source>
      <translation>我的声音</translation>
    </message>
    <message>
      <source>Built-in voices</source>
      <translation>内置声音</translation>
    </message>
    <message>
      <source>Deleted voices…</source>
      <translation>已删除的声音…</translation>
    </message>
    <message>
      <source>No voice matches the search.</source>
      <translation>没有找到匹配的声音。</translation>
    </message>
    <message>
      <source>Accent</source>
      <translation>口音</translation>
    </message>
    <message>
      <source>Female or male</source>
      <translation>男声或女声</translation>
    </message>
    <message>
      <source>All voices</source>
      <translation>男女不限</translation>
    </message>
    <message>
      <source>Search voices</source>
      <translation>搜索声音</translation>
    </message>
    <message>
      <source>All accents</source>
      <translation>全部口音</translation>
    </message>
    <message>
      <source>Record 14 seconds, and your voice appears here.</source>
      <translation>录制 14 秒，你的声音就会出现在这里。</translation>
    </message>
    <message>
      <source>Record a voice…</source>
      <translation>录制声音…</translation>
    </message>
    <message>
      <source>Design a voice…</source>
      <translation>设计声音…</translation>
    </message>
    <message>
      <source>Import a voice file…</source>
      <translation>导入声音文件…</translation>
    </message>
    <message>
      <source>Preview the voice</source>
      <translation>试听声音</translation>
    </message>
    <message>
      <source>Refine the voice</source>
      <translation>精修声音</translation>
    </message>
    <message>
      <source>Teach it more…</source>
      <translation>补充录音…</translation>
    </message>
    <message>
      <source>Compare instant and refined…</source>
      <translation>对比精修前后…</translation>
    </message>
    <message>
      <source>Try a closer engine…</source>
      <translation>试用更像本人的引擎…</translation>
    </message>
    <message>
      <source>Adjust the voice…</source>
      <translation>调整声音…</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Export the voice…</source>
      <translation>导出声音…</translation>
    </message>
    <message>
      <source>Delete the voice</source>
      <translation>删除声音</translation>
    </message>
    <message>
      <source>Restore the deleted voice</source>
      <translation>恢复已删除的声音</translation>
    </message>
    <message>
      <source>Rename the voice</source>
      <translation>重命名声音</translation>
    </message>
    <message>
      <source>Deleted voices and recordings</source>
      <translation>已删除的声音和录音</translation>
    </message>
    <message>
      <source>Import a voice</source>
      <translation>导入声音</translation>
    </message>
    <message>
      <source>Export the voice</source>
      <translation>导出声音</translation>
    </message>
    <message>
      <source>{name}, made on {date}</source>
      <translation>{name}，创建于 {date}</translation>
    </message>
    <message>
      <source>A recording of “{name}”</source>
      <translation>“{name}”的一段录音</translation>
    </message>
    <message>
      <source>Hwamei voices</source>
      <translation>画眉声音</translation>
    </message>
    <message>
      <source>Instant voice</source>
      <translation>即时声音</translation>
    </message>
    <message>
      <source>Refined voice</source>
      <translation>精修声音</translation>
    </message>
    <message>
      <source>The refined voice is in use. You can change back and forth at any time.</source>
      <translation>正在使用精修后的声音。随时可以来回切换。</translation>
    </message>
    <message>
      <source>The instant voice is in use. You can change back and forth at any time.</source>
      <translation>正在使用即时声音。随时可以来回切换。</translation>
    </message>
    <message>
      <source>Use the instant voice</source>
      <translation>使用即时声音</translation>
    </message>
    <message>
      <source>Use the refined voice</source>
      <translation>使用精修声音</translation>
    </message>
    <message>
      <source>Refinement</source>
      <translation>精修结果</translation>
    </message>
    <message>
      <source>The latest (recordings: {count})</source>
      <translation>最新一次（{count} 段录音）</translation>
    </message>
    <message>
      <source>Earlier, number {number} (recordings: {count})</source>
      <translation>较早的第 {number} 次（{count} 段录音）</translation>
    </message>
    <message>
      <source>{title}: {size}. Licence: {licence}</source>
      <translation>{title}（{size}），许可证：{licence}</translation>
    </message>
    <message>
      <source>{engine} passed its check on this computer, but not in {language}: {reason}</source>
      <translation>{engine} 在这台电脑上通过了检查，但{language}除外：{reason}</translation>
    </message>
    <message>
      <source>{engine} passed its check on this computer, speaking at {speed:.1f} times real time.</source>
      <translation>{engine} 通过了本机的检查，生成速度是实时的 {speed:.1f} 倍。</translation>
    </message>
    <message>
      <source>{engine} failed its check on this computer: {reason}</source>
      <translation>{engine} 没有通过本机的检查：{reason}</translation>
    </message>
    <message>
      <source>Connected to {address}, model {model}.</source>
      <translation>已连接 {address}，模型 {model}。</translation>
    </message>
    <message>
      <source>No speech server is connected.</source>
      <translation>尚未连接语音服务器。</translation>
    </message>
    <message>
      <source>Hwamei's makers have never run {engine} on its real weights.</source>
      <translation>画眉的开发者还从未用 {engine} 的真实模型权重运行过它。</translation>
    </message>
    <message>
      <source>It is checked on this computer before it is used.</source>
      <translation>使用前会先在这台电脑上自检。</translation>
    </message>
    <message>
      <source>Installing {title}</source>
      <translation>正在安装 {title}</translation>
    </message>
    <message>
      <source>The files of {title} are sound.</source>
      <translation>{title} 的文件完好。</translation>
    </message>
    <message>
      <source>Removing {title}</source>
      <translation>正在移除 {title}</translation>
    </message>
    <message>
      <source>Connecting</source>
      <translation>正在连接</translation>
    </message>
    <message>
      <source>Disconnecting</source>
      <translation>正在断开</translation>
    </message>
    <message>
      <source>Saving</source>
      <translation>正在保存</translation>
    </message>
    <message>
      <source>Your voice is ready. Type something, or refine it to bring it closer.</source>
      <translation>你的声音已就绪，输入文字试试吧。精修后会更像本人。</translation>
    </message>
    <message>
      <source>Refine</source>
      <translation>精修</translation>
    </message>
    <message>
      <source>A voice is being refined already. Wait for it, or cancel it.</source>
      <translation>已有一个声音正在精修。请等它完成，或先取消。</translation>
    </message>
    <message>
      <source>Refining “{name}”</source>
      <translation>正在精修“{name}”</translation>
    </message>
    <message>
      <source>Refining needs a download.</source>
      <translation>精修需要先下载：</translation>
    </message>
    <message>
      <source>{first} {second}</source>
      <translation>{first}{second}</translation>
    </message>
    <message>
      <source>Download and refine</source>
      <translation>下载并精修</translation>
    </message>
    <message>
      <source>Compare…</source>
      <translation>对比…</translation>
    </message>
    <message>
      <source>Adding the recording</source>
      <translation>正在添加录音</translation>
    </message>
    <message>
      <source>The recording is not saved yet. {reason}</source>
      <translation>录音尚未保存。{reason}</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Learning “{name}” from its recording, once</source>
      <translation>正在根据录音学习“{name}”（仅首次需要）</translation>
    </message>
    <message>
      <source>Loading the voice</source>
      <translation>正在加载声音</translation>
    </message>
    <message>
      <source>Saving the voice</source>
      <translation>正在保存声音</translation>
    </message>
    <message>
      <source>“{name}” is saved as {path}.</source>
      <translation>“{name}”已保存为 {path}。</translation>
    </message>
    <message>
      <source>Recording {number} of “{name}” was removed.</source>
      <translation>已移除“{name}”的第 {number} 段录音。</translation>
    </message>
    <message>
      <source>The voice could not be loaded.</source>
      <translation>无法加载这个声音。</translation>
    </message>
    <message>
      <source>{engine} (closest likeness)</source>
      <translation>{engine}（最像本人）</translation>
    </message>
    <message>
      <source>Engine</source>
      <translation>引擎</translation>
    </message>
    <message>
      <source>Download {size}</source>
      <translation>下载 {size}</translation>
    </message>
    <message>
      <source>&amp;Voices</source>
      <translation>声音(&amp;V)</translation>
    </message>
    <message>
      <source>The recording</source>
      <translation>原始录音</translation>
    </message>
    <message>
      <source>What the two voices say</source>
      <translation>对比用的文字</translation>
    </message>
    <message>
      <source>Allow recordings to be sent to {address}</source>
      <translation>允许把录音发送到 {address}</translation>
    </message>
    <message>
      <source>Speech server</source>
      <translation>语音服务器</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>密钥</translation>
    </message>
    <message>
      <source>Only if the server has several</source>
      <translation>仅当服务器有多个模型时填写</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>The engine Remote speaks through a server with OpenAI's speech API, such as qwentts.cpp's. It is sent the text, and the recording of each voice for which you choose that engine.</source>
      <translation>Remote 引擎通过提供 OpenAI 语音 API 的服务器（如 qwentts.cpp）合成语音。文字，以及每个选用该引擎的声音的录音，都会发送给它。</translation>
    </message>
    <message>
      <source>Its voices are in the list of voices: {count}.</source>
      <translation>它的声音已加入声音列表，共 {count} 个。</translation>
    </message>
    <message>
      <source>What is sent travels unencrypted. Use https on a network that others share.</source>
      <translation>发送的内容未加密。在与他人共用的网络上请使用 https。</translation>
    </message>
    <message>
      <source>Kept for this address</source>
      <translation>已为此地址保存</translation>
    </message>
    <message>
      <source>Only if the server needs one</source>
      <translation>仅当服务器需要时填写</translation>
    </message>
    <message>
      <source>Mirror or folder…</source>
      <translation>镜像或本地文件…</translation>
    </message>
    <message>
      <source>One download, and Hwamei works offline.</source>
      <translation>下载一次，即可离线使用</translation>
    </message>
    <message>
      <source>This voice cannot speak</source>
      <translation>这个声音暂时无法使用</translation>
    </message>
    <message>
      <source>This voice needs a download</source>
      <translation>这个声音需要先下载模型</translation>
    </message>
    <message>
      <source>Teach it more</source>
      <translation>补充录音</translation>
    </message>
    <message>
      <source>Choosing a script…</source>
      <translation>正在挑选朗读稿…</translation>
    </message>
    <message>
      <source>Further recordings</source>
      <translation>已补充的录音</translation>
    </message>
    <message>
      <source>No further recordings yet</source>
      <translation>还没有补充录音</translation>
    </message>
    <message>
      <source>The voice has {held} of speech, and can hold {limit}. Scripts bring the sounds that it lacks.</source>
      <translation>已录 {held}，最多可录 {limit}。朗读稿会优先补上还缺少的发音。</translation>
    </message>
    <message>
      <source>You have read every script. Say anything that you like.</source>
      <translation>朗读稿都读完了，接下来随便说些什么都可以。</translation>
    </message>
    <message>
      <source>The voice has no room for another recording. Remove one first.</source>
      <translation>这个声音的录音已满，请先移除一段。</translation>
    </message>
    <message>
      <source>Make it closer</source>
      <translation>更像本人</translation>
    </message>
    <message>
      <source>Adjust…</source>
      <translation>调整…</translation>
    </message>
    <message>
      <source>More for this voice</source>
      <translation>更多操作</translation>
    </message>
    <message>
      <source>A line to try the voice with</source>
      <translation>试听的文字</translation>
    </message>
    <message>
      <source>Type anything, in Chinese or English</source>
      <translation>输入任意中文或英文，听听效果</translation>
    </message>
    <message>
      <source>Hear anything in your own voice</source>
      <translation>让文字用你的声音说话</translation>
    </message>
    <message>
      <source>Read aloud for 14 seconds. Your recording stays on this computer.</source>
      <translation>只需朗读 14 秒，录音只保存在这台电脑上。</translation>
    </message>
    <message>
      <source>Record 14 seconds</source>
      <translation>录制 14 秒</translation>
    </message>
    <message>
      <source>Use a recording that I have</source>
      <translation>使用现有录音</translation>
    </message>
    <message>
      <source>Use a built-in voice</source>
      <translation>先用内置声音</translation>
    </message>
    <message>
      <source>While you record, Hwamei downloads {size}, once:</source>
      <translation>录音时会同时下载以下模型，共 {size}，只需下载一次：</translation>
    </message>
    <message>
      <source>Download and record</source>
      <translation>下载并开始录音</translation>
    </message>
    <message>
      <source>In the bin</source>
      <translation>回收站</translation>
    </message>
    <message>
      <source>Erase for good…</source>
      <translation>彻底删除…</translation>
    </message>
    <message>
      <source>What you delete is kept for at least {days} days.</source>
      <translation>删除的内容至少保留 {days} 天。</translation>
    </message>
    <message>
      <source>Erase for good</source>
      <translation>彻底删除</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>彻底删除</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Once it is erased, it cannot be restored.</source>
      <translation>彻底删除后将无法恢复。</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>Choose a recording</source>
      <translation>选择录音</translation>
    </message>
    <message>
      <source>Sound and video</source>
      <translation>音频和视频</translation>
    </message>
    <message>
      <source>Choose a video</source>
      <translation>选择视频</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Next notice</source>
      <translation>下一条提示</translation>
    </message>
    <message>
      <source>{done} of {total}</source>
      <translation>{done} / {total}</translation>
    </message>
    <message>
      <source>Voice</source>
      <translation>声音</translation>
    </message>
    <message>
      <source>Cast</source>
      <translation>角色</translation>
    </message>
    <message>
      <source>Give everyone a voice</source>
      <translation>自动分配声音</translation>
    </message>
    <message>
      <source>Close the cast</source>
      <translation>关闭角色面板</translation>
    </message>
    <message>
      <source>{name} (no such voice)</source>
      <translation>{name}（没有这个声音）</translation>
    </message>
    <message>
      <source>Not cast</source>
      <translation>未分配</translation>
    </message>
    <message>
      <source>Quoted dialogue</source>
      <translation>引号里的对白</translation>
    </message>
    <message>
      <source>As the rest</source>
      <translation>跟随全文</translation>
    </message>
    <message>
      <source>A speaker who has a voice is not named aloud.</source>
      <translation>分配声音后，角色名不再读出。</translation>
    </message>
    <message>
      <source>Begin lines with a name and a colon, as in “ANNA: Hello”, and the speakers appear here.</source>
      <translation>在行首写上名字和冒号，如“小雨：你好”，角色就会出现在这里。</translation>
    </message>
    <message>
      <source>The voice of {name}</source>
      <translation>{name}的声音</translation>
    </message>
    <message>
      <source>Lines: {count}</source>
      <translation>{count} 句</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Cut</source>
      <translation>剪切</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Select all</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Correct the reading…</source>
      <translation>纠正读音…</translation>
    </message>
    <message>
      <source>Pause here</source>
      <translation>在此停顿</translation>
    </message>
    <message>
      <source>Voice of this sentence…</source>
      <translation>这句的声音…</translation>
    </message>
    <message>
      <source>Pause here…</source>
      <translation>在此停顿…</translation>
    </message>
    <message>
      <source>Another take</source>
      <translation>换个读法</translation>
    </message>
    <message>
      <source>The take before</source>
      <translation>上一种读法</translation>
    </message>
    <message>
      <source>Perform it…</source>
      <translation>亲自表演…</translation>
    </message>
    <message>
      <source>Remove its performance</source>
      <translation>移除这句的表演</translation>
    </message>
    <message>
      <source>Remove its directions</source>
      <translation>清除这句的设置</translation>
    </message>
    <message>
      <source>Export just this…</source>
      <translation>只导出这一段…</translation>
    </message>
    <message>
      <source>Export again</source>
      <translation>再次导出</translation>
    </message>
    <message>
      <source>Underline doubtful readings</source>
      <translation>标出存疑读音</translation>
    </message>
    <message>
      <source>Next doubtful reading</source>
      <translation>下一处存疑读音</translation>
    </message>
    <message>
      <source>Previous doubtful reading</source>
      <translation>上一处存疑读音</translation>
    </message>
    <message>
      <source>Check that the cues fit</source>
      <translation>检查字幕是否超时</translation>
    </message>
    <message>
      <source>Next cue that is too long</source>
      <translation>下一条过长的字幕</translation>
    </message>
    <message>
      <source>Change the cue's times</source>
      <translation>修改这条字幕的时间</translation>
    </message>
    <message>
      <source>Split the cue here</source>
      <translation>在此拆分字幕</translation>
    </message>
    <message>
      <source>Join the cue with the next</source>
      <translation>与下一条字幕合并</translation>
    </message>
    <message>
      <source>Choose a video…</source>
      <translation>选择视频…</translation>
    </message>
    <message>
      <source>Find…</source>
      <translation>查找…</translation>
    </message>
    <message>
      <source>Replace…</source>
      <translation>替换…</translation>
    </message>
    <message>
      <source>Find the next</source>
      <translation>查找下一个</translation>
    </message>
    <message>
      <source>Find the previous</source>
      <translation>查找上一个</translation>
    </message>
    <message>
      <source>Stress</source>
      <translation>重音</translation>
    </message>
    <message>
      <source>Higher</source>
      <translation>升高音调</translation>
    </message>
    <message>
      <source>Lower</source>
      <translation>降低音调</translation>
    </message>
    <message>
      <source>Louder</source>
      <translation>大声一点</translation>
    </message>
    <message>
      <source>Softer</source>
      <translation>小声一点</translation>
    </message>
    <message>
      <source>Faster</source>
      <translation>快一点</translation>
    </message>
    <message>
      <source>Slower</source>
      <translation>慢一点</translation>
    </message>
    <message>
      <source>Delivery</source>
      <translation>语调</translation>
    </message>
    <message>
      <source>Lively</source>
      <translation>兴奋</translation>
    </message>
    <message>
      <source>Calm</source>
      <translation>平静</translation>
    </message>
    <message>
      <source>Sad</source>
      <translation>悲伤</translation>
    </message>
    <message>
      <source>Stern</source>
      <translation>严肃</translation>
    </message>
    <message>
      <source>No mood</source>
      <translation>不加情绪</translation>
    </message>
    <message>
      <source>Mood</source>
      <translation>情绪</translation>
    </message>
    <message>
      <source>Natural ({seconds} s)</source>
      <translation>自然（{seconds} 秒）</translation>
    </message>
    <message>
      <source>Natural (none)</source>
      <translation>自然（不停顿）</translation>
    </message>
    <message>
      <source>No reading after the cursor is in doubt.</source>
      <translation>光标之后没有存疑的读音。</translation>
    </message>
    <message>
      <source>No reading before the cursor is in doubt.</source>
      <translation>光标之前没有存疑的读音。</translation>
    </message>
    <message>
      <source>Cues stay in order, so this one must start between the starts of its neighbours.</source>
      <translation>字幕的顺序不能改变，这一条的开始时间必须在前后两条的开始时间之间。</translation>
    </message>
    <message>
      <source>A cue must end after it starts.</source>
      <translation>字幕的结束时间必须晚于开始时间。</translation>
    </message>
    <message>
      <source>Put the cursor between the words where the cue is to be split.</source>
      <translation>请把光标放在要拆分的两个字词之间。</translation>
    </message>
    <message>
      <source>There is no cue after this one to join it with.</source>
      <translation>后面没有可以合并的字幕。</translation>
    </message>
    <message>
      <source>Every cue fits its time.</source>
      <translation>每条字幕都能按时读完。</translation>
    </message>
    <message>
      <source>Put the cursor in a sentence first, or select some words.</source>
      <translation>请先把光标放进一句话里，或选中一些文字。</translation>
    </message>
    <message>
      <source>“{written}” is in the pronunciation list now.</source>
      <translation>“{written}”已加入发音表。</translation>
    </message>
    <message>
      <source>The text changed during the performance. Perform it again.</source>
      <translation>表演期间文字有改动。请重新表演。</translation>
    </message>
    <message>
      <source>The picture cannot be shown.</source>
      <translation>无法显示画面。</translation>
    </message>
    <message>
      <source>Type the right words first, and leave the cursor in them.</source>
      <translation>请先输入正确的字词，并把光标留在其中。</translation>
    </message>
    <message>
      <source>The text is corrected, and the sound stays.</source>
      <translation>文字已更正，原声保持不变。</translation>
    </message>
    <message>
      <source>“{voice}” is now the voice of “{name}”.</source>
      <translation>“{name}”现在使用“{voice}”这个声音。</translation>
    </message>
    <message>
      <source>Back to the text</source>
      <translation>回到文本</translation>
    </message>
    <message>
      <source>Retype what should be said differently. That needs the speaker's voice.</source>
      <translation>哪里要改口，重新输入即可。这需要原说话人的声音。</translation>
    </message>
    <message>
      <source>Make a voice from it</source>
      <translation>用它创建声音</translation>
    </message>
    <message>
      <source>Cues</source>
      <translation>字幕</translation>
    </message>
    <message>
      <source>+{seconds} s</source>
      <translation>+{seconds} 秒</translation>
    </message>
    <message>
      <source>{seconds} s late</source>
      <translation>晚 {seconds} 秒</translation>
    </message>
    <message>
      <source>Speak this cue</source>
      <translation>朗读这条字幕</translation>
    </message>
    <message>
      <source>Starts at</source>
      <translation>开始</translation>
    </message>
    <message>
      <source>Ends at</source>
      <translation>结束</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>拆分</translation>
    </message>
    <message>
      <source>Join</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>Cue {number}</source>
      <translation>第 {number} 条</translation>
    </message>
    <message>
      <source>Choose a video to see its picture here.</source>
      <translation>选择视频后，画面会显示在这里。</translation>
    </message>
    <message>
      <source>Add a pause</source>
      <translation>停顿</translation>
    </message>
    <message>
      <source>Cast ({count})</source>
      <translation>角色（{count}）</translation>
    </message>
    <message>
      <source>Spaces and markup are not counted. The length is an estimate.</source>
      <translation>不计空格和标记，时长为估计值。</translation>
    </message>
    <message>
      <source>Check the cues</source>
      <translation>检查字幕</translation>
    </message>
    <message>
      <source>Check readings</source>
      <translation>检查读音</translation>
    </message>
    <message>
      <source>Selected characters: {count}</source>
      <translation>已选 {count} 字</translation>
    </message>
    <message>
      <source>Characters: {count}</source>
      <translation>{count} 字</translation>
    </message>
    <message>
      <source>about {time}</source>
      <translation>约 {time}</translation>
    </message>
    <message>
      <source>Too long: {count}</source>
      <translation>{count} 条超时</translation>
    </message>
    <message>
      <source>Late: {count}</source>
      <translation>延迟：{count}</translation>
    </message>
    <message>
      <source>Type or paste Chinese, English or both, or drop a document here.</source>
      <translation>输入或粘贴中文、英文或中英混合的文字，也可以把文档拖到这里。</translation>
    </message>
    <message>
      <source>“{written}” is read {reading}</source>
      <translation>“{written}”读作 {reading}</translation>
    </message>
    <message>
      <source>F4 goes on. Ctrl+I corrects it.</source>
      <translation>F4 看下一个，Ctrl+I 纠正。</translation>
    </message>
    <message>
      <source>Find</source>
      <translation>查找</translation>
    </message>
    <message>
      <source>Replace with</source>
      <translation>替换为</translation>
    </message>
    <message>
      <source>Match case</source>
      <translation>区分大小写</translation>
    </message>
    <message>
      <source>Whole words</source>
      <translation>全词匹配</translation>
    </message>
    <message>
      <source>Close the search</source>
      <translation>关闭查找</translation>
    </message>
    <message>
      <source>Replace all</source>
      <translation>全部替换</translation>
    </message>
    <message>
      <source>{number} of {count}</source>
      <translation>第 {number} 处，共 {count} 处</translation>
    </message>
    <message>
      <source>Found: {count}</source>
      <translation>找到 {count} 处</translation>
    </message>
    <message>
      <source>Replaced: {count}</source>
      <translation>已替换 {count} 处</translation>
    </message>
    <message>
      <source>Perform it</source>
      <translation>亲自表演</translation>
    </message>
    <message>
      <source>After the tone, say it the way you want it. Then pause, or press Enter.</source>
      <translation>听到提示音后，按你想要的语气说出这句话。说完稍作停顿，或按回车键。</translation>
    </message>
    <message>
      <source>Press Enter to record.</source>
      <translation>按回车键开始录音。</translation>
    </message>
    <message>
      <source>Checking the words downloads, once:</source>
      <translation>核对文字需要下载（仅一次）：</translation>
    </message>
    <message>
      <source>De&amp;livery</source>
      <translation>语调(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Direct</source>
      <translation>演绎(&amp;D)</translation>
    </message>
    <message>
      <source>Export again as {name} ({key})</source>
      <translation>再次导出为 {name}（{key}）</translation>
    </message>
    <message>
      <source>Pronunciation list</source>
      <translation>发音表</translation>
    </message>
    <message>
      <source>Written</source>
      <translation>写法</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>读音</translation>
    </message>
    <message>
      <source>Add or change</source>
      <translation>添加或修改</translation>
    </message>
    <message>
      <source>Import a pronunciation list</source>
      <translation>导入发音表</translation>
    </message>
    <message>
      <source>Export the pronunciation list</source>
      <translation>导出发音表</translation>
    </message>
    <message>
      <source>Pronunciation lists</source>
      <translation>发音表</translation>
    </message>
    <message>
      <source>Give pinyin such as hang2, another spelling such as tomahto, or phonemes between slashes.</source>
      <translation>可以填拼音（如 hang2）、另一种拼写（如 tomahto），或写在两条斜杠之间的音标。</translation>
    </message>
    <message>
      <source>Correct the reading</source>
      <translation>纠正读音</translation>
    </message>
    <message>
      <source>Always: add it to the pronunciation list</source>
      <translation>总是这样读：加入发音表</translation>
    </message>
    <message>
      <source>Use this reading</source>
      <translation>使用这个读音</translation>
    </message>
    <message>
      <source>Read as {reading} here</source>
      <translation>此处读作 {reading}</translation>
    </message>
    <message>
      <source>Always read “{written}” as</source>
      <translation>总是把“{written}”读作</translation>
    </message>
    <message>
      <source>Remove this correction</source>
      <translation>取消这处纠正</translation>
    </message>
    <message>
      <source>Type a reading…</source>
      <translation>输入读音…</translation>
    </message>
    <message>
      <source>It was misheard</source>
      <translation>是听错了</translation>
    </message>
    <message>
      <source>Save as subtitles…</source>
      <translation>保存为字幕…</translation>
    </message>
    <message>
      <source>Make a voice from the recording…</source>
      <translation>用录音创建声音…</translation>
    </message>
    <message>
      <source>Find the recording…</source>
      <translation>查找录音…</translation>
    </message>
    <message>
      <source>Save as subtitles</source>
      <translation>保存为字幕</translation>
    </message>
    <message>
      <source>Say only the changes</source>
      <translation>只说改动之处</translation>
    </message>
    <message>
      <source>Say it all anew</source>
      <translation>全部重说</translation>
    </message>
    <message>
      <source>What the voice says</source>
      <translation>声音要说的内容</translation>
    </message>
    <message>
      <source>More for the recording</source>
      <translation>录音的更多操作</translation>
    </message>
    <message>
      <source>Changes to {name}: {count}</source>
      <translation>对 {name} 的改动：{count} 处</translation>
    </message>
    <message>
      <source>{name} has been moved or changed.</source>
      <translation>{name} 已被移动或改动。</translation>
    </message>
    <message>
      <source>This is not spoken.</source>
      <translation>这部分不会读出来。</translation>
    </message>
    <message>
      <source>No voice is called “{name}”.</source>
      <translation>没有名为“{name}”的声音。</translation>
    </message>
    <message>
      <source>{path} cannot be imported. {reason}</source>
      <translation>无法导入 {path}。{reason}</translation>
    </message>
    <message>
      <source>It is larger than {limit} MB.</source>
      <translation>它超过了 {limit} MB。</translation>
    </message>
    <message>
      <source>Its {name} is larger than {limit} MB.</source>
      <translation>其中的 {name} 超过了 {limit} MB。</translation>
    </message>
    <message>
      <source>{name} is missing or cannot be read.</source>
      <translation>{name} 缺失或无法读取。</translation>
    </message>
    <message>
      <source>It holds several voices, so export them one by one.</source>
      <translation>它包含多个声音，请逐个导出。</translation>
    </message>
    <message>
      <source>It is not a voice exported by Hwamei, or it is damaged.</source>
      <translation>它不是画眉导出的声音，或者已损坏。</translation>
    </message>
    <message>
      <source>Its file is damaged.</source>
      <translation>它的文件已损坏。</translation>
    </message>
    <message>
      <source>Recording {number} of “{name}” is missing or damaged, and is left out.</source>
      <translation>“{name}”的第 {number} 段录音缺失或已损坏，已略去。</translation>
    </message>
    <message>
      <source>A refinement of “{name}” that is not in use is left out. {reason}</source>
      <translation>已略过“{name}”的一个未使用的精修结果。{reason}</translation>
    </message>
    <message>
      <source>The refinement of “{name}” cannot be used, which leaves the instant voice. {reason} Refine the voice again.</source>
      <translation>“{name}”的精修结果无法使用，只能使用即时声音。{reason}请重新精修。</translation>
    </message>
    <message>
      <source>Its recording is missing.</source>
      <translation>它的录音不见了。</translation>
    </message>
    <message>
      <source>“{name}” has been refined again.</source>
      <translation>“{name}”已重新精修。</translation>
    </message>
    <message>
      <source>There is already a voice named “{name}”. Choose another name.</source>
      <translation>已经有一个声音叫“{name}”。请换一个名称。</translation>
    </message>
    <message>
      <source>“{name}” no longer has that refinement.</source>
      <translation>“{name}”已没有这个精修结果。</translation>
    </message>
    <message>
      <source>That refinement cannot be used. {reason}</source>
      <translation>这个精修结果无法使用。{reason}</translation>
    </message>
    <message>
      <source>Another voice is named “{name}”, so this one is now “{new}”.</source>
      <translation>已有另一个声音叫“{name}”，因此这个声音改名为“{new}”。</translation>
    </message>
    <message>
      <source>an exported voice</source>
      <translation>导出的声音</translation>
    </message>
    <message>
      <source>No deleted voice is named “{name}”.</source>
      <translation>回收站里没有名为“{name}”的声音。</translation>
    </message>
    <message>
      <source>The voice “{name}” is not in the library. Choose another voice.</source>
      <translation>声音库里没有“{name}”。请选择其他声音。</translation>
    </message>
    <message>
      <source>The voice in {path} has a fault and is left as it is. {reason}</source>
      <translation>{path} 里的声音有问题，已保持原样。{reason}</translation>
    </message>
    <message>
      <source>A voice's name can have at most {limit} characters.</source>
      <translation>声音的名称最多 {limit} 个字符。</translation>
    </message>
    <message>
      <source>The name holds a control character or a broken one. Type it again.</source>
      <translation>名称里有控制字符或损坏的字符。请重新输入。</translation>
    </message>
    <message>
      <source>A transcript can have at most {limit} characters. Give only the words of the recording, or none.</source>
      <translation>文稿最多 {limit} 个字符。请只填写录音里的话，或者留空。</translation>
    </message>
    <message>
      <source>The transcript holds a broken character. Type it again.</source>
      <translation>文稿里有损坏的字符。请重新输入。</translation>
    </message>
    <message>
      <source>A blend needs weights of zero or more, and at least one above zero.</source>
      <translation>混合比例不能小于零，且至少有一个大于零。</translation>
    </message>
    <message>
      <source>The accent must be american or british.</source>
      <translation>口音只能是 american（美式）或 british（英式）。</translation>
    </message>
    <message>
      <source>Its description is too large.</source>
      <translation>它的描述文件过大。</translation>
    </message>
    <message>
      <source>It was made by a newer Hwamei, so update Hwamei to use it.</source>
      <translation>它由更新版本的画眉创建，请升级画眉后再使用。</translation>
    </message>
    <message>
      <source>Its description is damaged.</source>
      <translation>它的描述文件已损坏。</translation>
    </message>
    <message>
      <source>A voice can hold at most {minutes} minutes of speech.</source>
      <translation>一个声音最多保存 {minutes} 分钟语音。</translation>
    </message>
    <message>
      <source>Its recording is not mono FLAC of at most {limit} s.</source>
      <translation>它的录音不是 {limit} 秒以内的单声道 FLAC。</translation>
    </message>
    <message>
      <source>Its recording is damaged.</source>
      <translation>它的录音已损坏。</translation>
    </message>
    <message>
      <source>Some of its numbers are not finite.</source>
      <translation>其中有些数值无效。</translation>
    </message>
    <message>
      <source>It holds something other than plain numbers.</source>
      <translation>其中含有普通数值以外的内容。</translation>
    </message>
    <message>
      <source>Unsettled: declared Apache-2.0, but trained on non-commercial data (CC BY-NC 4.0)</source>
      <translation>尚不明确：声明为 Apache-2.0，但训练数据仅限非商业用途（CC BY-NC 4.0）</translation>
    </message>
    <message>
      <source>MIT (that of Vocos; this export states none of its own)</source>
      <translation>MIT（这是 Vocos 的许可；这份导出文件未另行声明）</translation>
    </message>
    <message>
      <source>Unsettled: a third party's export of weights that are declared Apache-2.0</source>
      <translation>尚不明确：由第三方导出，原权重声明为 Apache-2.0</translation>
    </message>
    <message>
      <source>CC-BY-4.0 (Kyutai; cloning needs the speaker's consent)</source>
      <translation>CC-BY-4.0（Kyutai；克隆需征得说话人同意）</translation>
    </message>
  </context>
</TS>
